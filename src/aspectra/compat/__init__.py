"""Reads models of formats 1 and 2, so that they give the answers that they gave. Only the loader imports it."""
