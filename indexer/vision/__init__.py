"""Pixels to evidence: pure functions and model wrappers."""
