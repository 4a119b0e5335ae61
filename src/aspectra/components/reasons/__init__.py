"""Reasons: the specific problems, praise and requests that recur, each with a name in the writers' own words."""
