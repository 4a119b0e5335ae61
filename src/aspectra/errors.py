"""The one exception that stands for a user's mistake."""


class AspectraError(Exception):
    """Bad input. The message names the cause and the fix; the command prints it and exits with status 2."""
