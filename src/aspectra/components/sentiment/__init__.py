"""How the writer feels about each aspect and term, and what she intends."""
