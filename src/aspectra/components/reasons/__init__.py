"""Reasons: the specific problems, requests and praise that are counted, each an entry of a list."""
