"""What a reader says of each token: some logits, and then a vector of what the token is about."""

from collections.abc import Sequence

TERM, OPINION = 0, 1  # the token is in a term; in the words that carry a judgement
TOPICAL = 2  # it points to some aspect, whichever
FOCUS = 3  # its weight when the sentiment of its segment is pooled
SIGNS = slice(4, 7)  # negative, neutral, positive
INTENTS = slice(7, 9)  # request, leaving
LEFT = 9  # one who is leaving has already left. The readers of format 2 lack this head and the next
GIST = 10  # its weight when its segment is compared with a reason
HEADS = 11
TOPIC_WIDTH = 256
SEEDS_PER_PROMPT = 8  # the readers were taught with up to five


def prompt(name: str, seeds: Sequence[str]) -> str:
    """The text whose mean topic vector stands for an aspect."""
    return ": ".join(filter(None, [name.replace("_", " "), ", ".join(seeds)]))
