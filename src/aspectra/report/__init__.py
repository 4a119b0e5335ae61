"""The HTML report: sentences, charts and templates."""
