"""Files to evidence: the catalogue, scanning, and the work of analysing photos."""
