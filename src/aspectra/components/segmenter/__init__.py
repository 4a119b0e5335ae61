"""How reviews are cut into segments, and which languages are read."""
