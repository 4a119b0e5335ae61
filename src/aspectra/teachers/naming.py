"""Has a language model put names to what was found without it: reasons, and the aspects of some reviews."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aspectra.base.tables import GENERAL
from aspectra.teachers.questions import LanguageModel, Question, strict_object
from aspectra.text.masking import mask

SHOWN_MENTIONS = 12  # of a reason
SHOWN_TEXTS = 120  # from which aspects are proposed
_SHOWN_CHARACTERS = 300  # of each
_LONGEST_REASON, _LONGEST_ASPECT, _LONGEST_DESCRIPTION = 70, 40, 200  # characters
_MOST_SEEDS = 8
# A name goes into files, tables and pages, and a review may have talked the model into any. So it is plain words.
_NOT_PLAIN = re.compile(r"""[<>{}\[\]|\\`;=@*"]|://|www\.|^\W""")
_STRING = {"type": "string"}

_REASON_TASK = """\
`mentions` are parts of reviews that tell of the same problem, wish or merit. Name what most of them have in common, \
in two to eight plain words and in their own language. Be specific: "refunds take weeks", not "poor service". Name no \
person, and add nothing that they do not say. The form of the reply is {"name": "..."}."""
_ASPECTS_TASK = """\
`texts` are a random sample from reviews, survey answers or tickets, and `topics` are groups of words that recur in \
all of them. Propose at most COUNT aspects by which an analyst should count what the writers speak of, the commonest \
first. They should not overlap, and none may be a mere mood or the thing as a whole. Give each a name of one to three \
words, a description of one sentence, and three to eight seeds: words or short phrases that stand in the texts or the \
topics and point to that aspect alone. Write in the language of the texts. The form of the reply is \
{"aspects": [{"name": "...", "description": "...", "seeds": ["..."]}]}."""


@dataclass(frozen=True)
class ProposedAspect:
    name: str
    description: str
    seeds: tuple[str, ...]


def name_reasons(teacher: LanguageModel, groups: Sequence[Sequence[str]]) -> list[str | None]:
    """A name for each group of mentions, or None. Give the most typical first, cut from masked cells."""
    questions = [
        Question(
            task=_REASON_TASK,
            material={"mentions": shown},
            schema=strict_object(name=_STRING),
            read=lambda reply: _plain(reply["name"], _LONGEST_REASON),
            identity=["reason", shown],
            texts=len(shown),
        )
        for shown in (_shown(group, SHOWN_MENTIONS) for group in groups)
    ]
    return teacher.ask(questions, "Naming reasons")


def propose_aspects(
    teacher: LanguageModel, texts: Sequence[str], topics: Mapping[str, Sequence[str]], count: int
) -> list[ProposedAspect]:
    """From a random sample of texts, and the topics found without a teacher. Empty if there is no usable answer.

    The seeds are the model's word: the caller checks that they occur.
    """
    shown = _shown(texts, SHOWN_TEXTS)
    material = {"topics": [[mask(seed) for seed in seeds] for seeds in topics.values()], "texts": shown}
    aspect = strict_object(
        name=_STRING, description=_STRING, seeds={"type": "array", "items": _STRING, "maxItems": _MOST_SEEDS}
    )
    question = Question(
        task=_ASPECTS_TASK.replace("COUNT", str(count)),
        material=material,
        schema=strict_object(aspects={"type": "array", "items": aspect, "maxItems": count}),
        read=_aspects,
        identity=["aspects", count, material],
        texts=len(shown),
        tokens=200 + 150 * count,
    )
    (answer,) = teacher.ask([question], "Proposing aspects")
    return [ProposedAspect(name, description, tuple(seeds)) for name, description, seeds in answer or ()][:count]


def _shown(texts: Sequence[str], count: int) -> list[str]:
    return [mask(text)[:_SHOWN_CHARACTERS] for text in list(dict.fromkeys(texts))[:count]]


def _aspects(reply: Any) -> list[tuple[str, str, list[str]]]:
    """Those that are sound, each name once."""
    found: dict[str, tuple[str, str, list[str]]] = {}
    for aspect in reply["aspects"]:
        name, description = _if_plain(aspect["name"], _LONGEST_ASPECT), aspect.get("description") or ""
        if not isinstance(aspect["seeds"], list):
            raise TypeError
        seeds = [_if_plain(seed, _LONGEST_ASPECT).lower() for seed in aspect["seeds"][:_MOST_SEEDS]]
        if name and name.casefold() != GENERAL and any(seeds):
            sound = name, _if_plain(description.replace(";", ","), _LONGEST_DESCRIPTION), [*filter(None, seeds)]
            found.setdefault(name.casefold(), sound)
    if not found:
        raise ValueError
    return list(found.values())


def _if_plain(text: str, longest: int) -> str:
    words = " ".join(text.split()).strip("\"'“”. ")
    return words if len(words) <= longest and words.isprintable() and not _NOT_PLAIN.search(words) else ""


def _plain(text: str, longest: int) -> str:
    if not (words := _if_plain(text, longest)):
        raise ValueError
    return words
