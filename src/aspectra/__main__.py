"""`python -m aspectra` is the command."""

from aspectra.cli import main

main()
