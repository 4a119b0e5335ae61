"""Models that teach during `fit`: a sentiment classifier, and a language model on a server."""
