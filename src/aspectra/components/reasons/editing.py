"""Renames, joins and hides reasons."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches

import numpy as np

from aspectra.base import notes
from aspectra.components.reasons.stored import KINDS, Reasons
from aspectra.errors import AspectraError
from aspectra.text.segments import segment_texts

# A reason's name -> its new name, or None to hide it. Reasons that end up with one name are joined.
Edits = Mapping[str, str | None]

LONGEST_GIVEN_NAME = 120
_SAME_REASON = 0.75  # the cosine of an earlier fit's name with a group of this one


def resolved(edits: Edits, names: Sequence[str]) -> dict[str, str | None]:
    """The edits under the reasons' exact names. Letter case and spacing do not matter; an unknown name is refused."""
    known, result = {name_key(name): name for name in names if name}, {}
    for old, new in edits.items():
        if name_key(old) not in known:
            close = [known[key] for key in get_close_matches(name_key(old), known, 1)]
            hint = f"Did you mean {close[0]!r}?" if close else "`aspectra reasons` lists them."
            raise AspectraError(f"There is no reason {old!r}. {hint}")
        result[known[name_key(old)]] = _checked(new)
    spelt = {key: name for key, name in known.items() if name not in result}
    return {old: new and spelt.setdefault(name_key(new), new) for old, new in result.items()}


def edited(reasons: Reasons, edits: Edits) -> Reasons:
    exact = resolved(edits, reasons.names)
    names, kinds = [exact.get(name, name) or "" for name in reasons.names], dict[str, int]()
    for name, kind in zip(names, reasons.kind.tolist(), strict=True):
        if name and _is_praise(kinds.setdefault(name, kind)) != _is_praise(kind):
            raise AspectraError(f"{name!r} would name both praise and a complaint or request. Give them two names.")
    return reasons.named(names)


def carried_over(reasons: Reasons, edits: Edits, language: str) -> Reasons:
    """With the edits of an earlier fit, whose names may differ a little: one that is gone is found by its meaning."""
    known = {name_key(name): name for name in reasons.names if name}
    found = {known[name_key(old)]: new for old, new in edits.items() if name_key(old) in known}
    for old, new in edits.items():
        if name_key(old) in known:
            continue
        phrase = segment_texts([old], language, "line")
        likeness = np.zeros(len(reasons.names))
        if len(phrase) and known:
            likeness = (reasons.vectors(phrase, np.zeros(1, np.intp), reasons.kind) * reasons.centres).sum(axis=1)
        if likeness.max(initial=0) >= _SAME_REASON and (name := reasons.names[likeness.argmax()]):
            found.setdefault(name, new)
        elif new is not None:
            notes.warn(f"No reason is now called {old!r} or means the same, so none is renamed to {new!r}.")
    with suppress(AspectraError):
        return edited(reasons, found)
    for old, new in found.items():  # one of them does not suit this fit
        try:
            reasons = edited(reasons, {old: new})
        except AspectraError as error:
            notes.warn(f"The reason {old!r} keeps its name. {error}")
    return reasons


def _is_praise(kind: int) -> bool:
    return KINDS[kind] == "praise"


def name_key(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def _checked(name: str | None) -> str | None:
    plain = name and " ".join(name.split())
    if plain is not None and not (
        0 < len(plain) <= LONGEST_GIVEN_NAME and plain.isprintable() and not set(plain) & set("=;")
    ):
        raise AspectraError(
            f"A reason cannot be called {plain[:40]!r}. Give 1 to {LONGEST_GIVEN_NAME} characters, without = or ;."
        )
    return plain
