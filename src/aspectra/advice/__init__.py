"""Helps to write the aspects file: proposes aspects, and checks seeds against the text."""
