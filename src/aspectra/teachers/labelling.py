"""The question that makes a language model code one text: its aspects, sentiments, reasons, and talk of leaving."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from aspectra.base.aspects import Aspect
from aspectra.base.reasons import KINDS, Reason
from aspectra.base.tables import GENERAL, MIXED, SENTIMENTS
from aspectra.teachers.questions import STRING, Question, list_of, strict_object
from aspectra.teachers.server import Body

_SHOWN_SEEDS = 8
_LONGEST_QUOTE = 300  # characters that are looked for
_TASK = f"""\
You code one `text` from a review, a survey or a ticket, so that an analyst can count what writers say. `question` is \
what the writer was asked, and `heading` says whether it asked for pros or for cons. `aspects` are broad topics, and \
`reasons` are numbered, specific statements. Those two only say what to look for. `examples` show how the analyst \
codes; do not code those. Marks such as [name] hide private details.
List one opinion for each separate point that the writer makes. A fault and what merely follows from it are one point. \
`quote` is the few words that make it, copied exactly. `aspect` is one of the aspects, or "{GENERAL}" if none fits. \
`sentiment` is positive, negative, or neutral where it is only mentioned; a fault or a wish for a change is negative. \
`reason` is the number of the statement that the writer would agree is their point, in whatever words. It is 0 if a \
statement only has the same topic, or if you would have to guess. Where two fit, take the more specific. The list is \
empty for a text that makes no point.
`leaving` is true only if the writer has stopped buying, using or working there, or says that they will or may.
The form of the reply is \
{{"opinions": [{{"quote": "...", "aspect": "...", "sentiment": "...", "reason": 0}}], "leaving": false}}."""


class Labelling:
    """An answer has `leaving`, and `opinions` as [start, end, aspect, sentiment, index into `statements` or None]."""

    def __init__(
        self, aspects: Sequence[Aspect], reasons: Sequence[Reason] = (), examples: Sequence[Body] = ()
    ) -> None:
        """Each example has a masked `text` and what the user says of it."""
        own = [aspect for aspect in aspects if aspect.name != GENERAL]
        self.aspects = tuple(aspect.name for aspect in own)
        names = [*self.aspects, GENERAL]
        self._names = {name.casefold(): name for name in names} | {name: name for name in names}
        # By their parts, so that renaming, joining or hiding reasons asks nothing anew.
        parts = sorted((_stated(part), one.statement) for one in reasons for part in one.parts())
        self.statements = [statement for _, statement in parts]
        self._shared: Body = {
            "aspects": [_described(aspect) for aspect in own],
            "reasons": {str(number): stated for number, (stated, _) in enumerate(parts, start=1)},
        } | ({"examples": list(examples)} if examples else {})
        # Seeds and examples are left out, or each small edit of those would have all answers paid for again.
        self._meaning = [(aspect.name, aspect.description) for aspect in own], self._shared["reasons"]
        opinion = strict_object(
            quote=STRING,
            aspect={"type": "string", "enum": names},
            sentiment={"type": "string", "enum": list(SENTIMENTS)},
            reason={"type": "integer"},
        )
        self._schema = strict_object(opinions=list_of(opinion), leaving={"type": "boolean"})

    def question(self, text: str, heading: str | None = None, asked: str | None = None) -> Question:
        """`text` is masked, and `asked` is the survey's question."""
        own = {name: fact for name, fact in (("question", asked), ("heading", heading), ("text", text)) if fact}
        return Question(
            task=_TASK,
            material=self._shared | own,
            schema=self._schema,
            read=partial(self._read, text),
            identity=["label", self._meaning, own],
        )

    def _read(self, text: str, reply: Any) -> Body:
        """An unknown aspect or reason spoils the answer: without it, the rest would say that the text has none."""
        if not isinstance(opinions := reply["opinions"], list):
            raise TypeError
        said = []
        for opinion in opinions:
            name, sentiment = opinion["aspect"].strip(), opinion["sentiment"].strip().casefold()
            aspect, number = self._names.get(name) or self._names[name.casefold()], int(opinion.get("reason") or 0)
            if sentiment not in (*SENTIMENTS, MIXED) or not 0 <= number <= len(self.statements):
                raise ValueError
            place = _place(opinion.get("quote") or "", text)
            said.append([*place, aspect, sentiment, number - 1 if number else None])
        return {"opinions": said, "leaving": leaving if isinstance(leaving := reply.get("leaving"), bool) else None}


def _place(quote: str, text: str) -> tuple[int, int]:
    """Models mend spelling and leave words out, so half of a quote will do. (0, 0) if the text has no such words."""
    quote = quote.strip()[:_LONGEST_QUOTE]
    if found := re.search(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE):
        return found.span()
    start, _, size = SequenceMatcher(None, re.sub(r"\s", " ", text), quote, autojunk=False).find_longest_match()
    return (start, start + size) if 2 * size >= len(quote) else (0, 0)


def _stated(reason: Reason) -> str:
    return reason.statement + f" ({reason.kind})" * (reason.kind != KINDS[0])


def _described(aspect: Aspect) -> Body:
    seeds = sorted(aspect.seeds, key=lambda seed: -seed.weight)[:_SHOWN_SEEDS]
    facts = {"aspect": aspect.name, "means": aspect.description, "typical words": ", ".join(one.text for one in seeds)}
    return {name: fact for name, fact in (facts | {"not": ", ".join(aspect.exclude[:_SHOWN_SEEDS])}).items() if fact}
