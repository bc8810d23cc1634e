"""Rebuilds the files in `indexer/vision/weights` from labelled photos. See docs/models.md."""
