"""What a model is made of: detection, sentiment, terms and the fast engine."""
