"""Evidence and a query tree to probabilities, in whole-array operations."""
