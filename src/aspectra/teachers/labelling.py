"""The question that makes a language model label one text."""

import json
from collections.abc import Sequence
from typing import Any

from aspectra.base.aspects import Aspect
from aspectra.base.tables import GENERAL, SENTIMENTS
from aspectra.teachers.questions import Question, strict_object
from aspectra.teachers.server import Body

_SHOWN_SEEDS = 8
_TASK = f"""\
You label one `text` from a review, a survey or a ticket. List each aspect that it speaks of, in so many words or by \
clear implication, with the writer's sentiment about that aspect: positive, negative, or neutral where it is only \
mentioned. A complaint, a fault or a wish for a change is negative. List an aspect twice if it is both praised and \
blamed. Use "{GENERAL}" for a judgement that fits no aspect, and give an empty list if there is nothing to list. \
`heading` says whether the text answers a question for pros or for cons. `examples` show where the aspects begin and \
end; do not label those. The form of the reply is {{"opinions": [{{"aspect": "...", "sentiment": "..."}}]}}. \
These are all the aspects:"""


class Labelling:
    """An answer is a list of [aspect, sentiment], with `general` for a judgement on no aspect."""

    def __init__(self, aspects: Sequence[Aspect], examples: Sequence[Body] = ()) -> None:
        """Each example has a masked `text` and its `opinions`."""
        own = [aspect for aspect in aspects if aspect.name != GENERAL]
        names = [*(aspect.name for aspect in own), GENERAL]
        self._names = {name.casefold(): name for name in names} | {name: name for name in names}
        self._examples = {"examples": list(examples)} if examples else {}
        self._task = f"{_TASK} {json.dumps([_described(aspect) for aspect in own], ensure_ascii=False)}."
        # Seeds and examples are left out, or each small edit of those would have all answers paid for again.
        self._meaning = [(aspect.name, aspect.description) for aspect in own]
        opinion = strict_object(aspect=_one_of(names), sentiment=_one_of(SENTIMENTS))
        self._schema = strict_object(opinions={"type": "array", "items": opinion, "maxItems": 2 * len(names)})

    def identity(self, text: str, heading: str | None) -> object:
        return ["label", self._meaning, text, heading]

    def question(self, text: str, heading: str | None) -> Question:
        """`text` is masked."""
        return Question(
            task=self._task,
            material=self._examples | ({"heading": heading} if heading else {}) | {"text": text},
            schema=self._schema,
            read=self._read,
            identity=self.identity(text, heading),
        )

    def _read(self, reply: Any) -> list[tuple[str, str]]:
        """An unknown aspect spoils the answer: without it, the rest would say that the text has no such aspect."""
        if not isinstance(opinions := reply["opinions"], list):
            raise TypeError
        said = set()
        for opinion in opinions:
            name, sentiment = opinion["aspect"].strip(), opinion["sentiment"].strip().casefold()
            aspect = self._names.get(name) or self._names[name.casefold()]
            signs = ("negative", "positive") if sentiment == "mixed" else [SENTIMENTS[SENTIMENTS.index(sentiment)]]
            said |= {(aspect, sign) for sign in signs}
        return sorted(said)


def _described(aspect: Aspect) -> Body:
    seeds = sorted(aspect.seeds, key=lambda seed: -seed.weight)[:_SHOWN_SEEDS]
    facts = {"aspect": aspect.name, "means": aspect.description, "typical words": [seed.text for seed in seeds]}
    return {name: fact for name, fact in (facts | {"not": list(aspect.exclude[:_SHOWN_SEEDS])}).items() if fact}


def _one_of(names: Sequence[str]) -> Body:
    return {"type": "string", "enum": list(names)}
