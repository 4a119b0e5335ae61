"""Writes the entries of a reasons file from the reviews alone."""
