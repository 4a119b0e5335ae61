"""Has a language model answer the yes-or-no checks of one statement."""

from collections.abc import Sequence
from typing import Any

from aspectra.teachers.questions import STRING, LanguageModel, Question, pieces, strict_object
from aspectra.text.masking import shown

_TASK = """\
`text` is from a review, a survey or a ticket. Say whether its writer tells what `statement` says, in any wording or \
by clear implication. The same topic is not enough, and neither is the opposite. First copy the few words that tell \
it, or none. The form of the reply is {"quote": "...", "tells": true}."""
_SCHEMA = strict_object(quote=STRING, tells={"type": "boolean"})


def tells(teacher: LanguageModel, statement: str, texts: Sequence[str], language: str = "en") -> list[bool | None]:
    """Whether each text tells it; None where there was no usable answer. The texts are masked here."""
    materials = [
        [{"statement": statement, "text": part} for part in pieces(one.text)] for one in shown(texts, language)
    ]
    questions = [
        Question(task=_TASK, material=material, schema=_SCHEMA, read=_read, identity=["check", material])
        for own in materials
        for material in own
    ]
    answers = iter(teacher.ask(questions, "Asking the teacher"))
    said = [{next(answers) for _ in own} for own in materials]
    return [True if True in own else None if None in own else False for own in said]


def _read(reply: Any) -> bool:
    if not isinstance(answer := reply["tells"], bool):
        raise TypeError
    return answer
