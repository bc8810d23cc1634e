"""The parts of `scripts.build_vocabulary`."""
