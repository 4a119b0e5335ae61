"""The exceptions that stand for a user's mistake."""


class AspectraError(Exception):
    """Bad input. The message names the cause and the fix; the command prints it and exits with status 2."""


class UndecodableError(AspectraError):
    """A file is not text in the encoding that it was read in."""


class AmbiguousError(AspectraError):
    """The input allows two readings, and only the user knows which is right."""


def refuse_newer(what: str, stored: int, readable: int) -> None:
    """Refuse something that a later release stored. The numbers are format versions."""
    if stored > readable:
        raise AspectraError(
            f"{what} comes from a newer aspectra (format {stored}; this one reads up to {readable}). Upgrade aspectra."
        )
