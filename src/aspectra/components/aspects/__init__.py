"""Which aspects each segment mentions."""
