"""Which words name a thing: taggers that learn without labels, and trained ones."""
