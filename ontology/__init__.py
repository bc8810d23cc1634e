"""Words to meaning: the vocabulary, the grammar and the query tree."""
