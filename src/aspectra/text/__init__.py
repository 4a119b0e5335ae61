"""Segments with exact offsets, and their words and stems."""
