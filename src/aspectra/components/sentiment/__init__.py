"""How the writer feels about each aspect and term, in which words, and what she intends."""
