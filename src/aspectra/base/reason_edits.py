"""Renames, joins, hides and splits reasons. None of these changes which clauses the entries find."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from aspectra.base.reasons import Reason, read_reasons, statement_key
from aspectra.errors import AspectraError

# A statement -> its new one, or None to hide it. Reasons that end up with one statement are joined.
Edits = Mapping[str, str | None]


def find_statement(typed: str, statements: Iterable[str]) -> str:
    """As it is spelt among `statements`. Letter case and spacing do not matter; an unknown one is refused."""
    known = {statement_key(statement): statement for statement in statements}
    if statement_key(typed) not in known:
        close = [known[key] for key in get_close_matches(statement_key(typed), known, 1)]
        hint = f"Did you mean {close[0]!r}?" if close else "`aspectra reasons` lists them."
        raise AspectraError(f"There is no reason {typed[:200]!r}. {hint}")
    return known[statement_key(typed)]


def resolved(edits: Edits, statements: Sequence[str]) -> dict[str, str | None]:
    """The edits, with the old and the new statements spelt exactly."""
    exact = {find_statement(old, statements): _checked(new) for old, new in edits.items()}
    spelt = {statement_key(statement): statement for statement in statements if statement not in exact}
    return {old: new and spelt.setdefault(statement_key(new), new) for old, new in exact.items()}


def edited(reasons: Sequence[Reason], edits: Edits) -> tuple[Reason, ...]:
    exact, groups = resolved(edits, [reason.statement for reason in reasons]), dict[str, list[Reason]]()
    for reason in reasons:
        new = exact.get(reason.statement, reason.statement)
        groups.setdefault(new or reason.statement, []).append(reason if new else replace(reason, hidden=True))
    return read_reasons([_joined(statement, group) for statement, group in groups.items()])


def split(reasons: Sequence[Reason], statement: str) -> tuple[Reason, ...]:
    """With the entries that a reason includes standing by themselves again."""
    statement = find_statement(statement, (reason.statement for reason in reasons))
    (whole,), others = ([one for one in reasons if (one.statement == statement) == own] for own in (True, False))
    if not whole.includes:
        raise AspectraError(f"{statement!r} includes no other reason. To split it, add a narrower one beside it.")
    parts = [replace(part, aspect=whole.aspect, kind=whole.kind, hidden=whole.hidden) for part in whole.parts()]
    if taken := {statement_key(one.statement) for one in others} & {statement_key(one.statement) for one in parts}:
        raise AspectraError(f"Another reason is now called {min(taken)!r}. Rename that one first.")
    return read_reasons([*others, *parts])


def _joined(statement: str, group: list[Reason]) -> Reason:
    if len({reason.kind == "praise" for reason in group}) > 1:
        raise AspectraError(f"{statement!r} would name both praise and a complaint or request. Give them two names.")
    first = next((reason for reason in group if reason.statement == statement), group[0])
    if len(group) == 1 and first.statement == statement:
        return first
    parts = {statement_key(part.statement): part for reason in group for part in reason.parts()}
    plain = [replace(part, aspect=None, kind=first.kind, hidden=False) for part in parts.values()]
    whole = Reason(statement, aspect=first.aspect, kind=first.kind, hidden=all(reason.hidden for reason in group))
    if [part.statement for part in plain] == [statement]:  # it has its old name again
        return replace(plain[0], aspect=whole.aspect, hidden=whole.hidden)
    return replace(whole, includes=tuple(sorted(plain, key=lambda part: part.statement)))


def _checked(statement: str | None) -> str | None:
    return None if statement is None else read_reasons([" ".join(statement.split())])[0].statement
