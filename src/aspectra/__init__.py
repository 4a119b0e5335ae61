"""Topics, terms and sentiment in unlabelled reviews, from a few seed words per topic."""
