"""The search index: immutable, memory-mapped segments behind a manifest. It is all derived."""
