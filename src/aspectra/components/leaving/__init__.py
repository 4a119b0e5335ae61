"""Whether a writer who is leaving has already left."""
