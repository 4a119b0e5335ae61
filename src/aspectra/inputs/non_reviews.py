"""Rows that are no reviews: a survey's previews, and what the firm wrote."""

import shlex

import polars as pl

from aspectra.base import notes
from aspectra.base.conditions import Condition, as_label
from aspectra.base.tables import Columns
from aspectra.errors import AmbiguousError
from aspectra.inputs.guessing import REPLY_SHARE, are_replies
from aspectra.inputs.names import WORDS, word_list, words_of
from aspectra.inputs.source import Source

PREVIEWS = "marked as previews, tests or spam"
_FIRM, _CUSTOMER, _SPEAKER = word_list("firm", "speakers"), word_list("customer", "speakers"), word_list("speaker")
_FEWEST_REPLIES, _STRAY_SHARE = 3, 0.05  # customers too thank someone for "your feedback" now and then


def without_previews(source: Source, given: list[Condition]) -> list[Condition]:
    """What a row must meet, by the columns that mark a survey's previews. Nothing if `given` asks for such rows."""
    marks = [
        Condition(name, "!=", value)
        for name in source.columns
        for title in {name, f"{name} {source.questions.get(name)}"}
        for value in WORDS["no_reviews"].get(title.lower(), ())
    ]
    return [] if any((name, "!=", value.lower()) in marks for name, sign, value in given if sign == "=") else marks


def check_speakers(cells: pl.DataFrame, columns: Columns, groups: list[str], name: str) -> None:
    """Stop if one of the `groups` columns sets the firm's rows apart, by what they say or by its own words."""
    is_reply = are_replies(cells.select(pl.coalesce(columns.all_text)).to_series())
    is_common = is_reply.sum() >= max(_FEWEST_REPLIES, _STRAY_SHARE * cells.height)
    for column in sorted(groups, key=lambda column: cells[column].n_unique()):
        rows = pl.DataFrame({"label": cells[column], "is_reply": is_reply})
        tally = rows.group_by(as_label(pl.col("label"))).agg(pl.sum("is_reply"), pl.len()).sort("label").rows()
        firms = [label for label, replies, count in tally if replies >= max(_FEWEST_REPLIES, REPLY_SHARE * count)]
        others = [(replies, count) for label, replies, count in tally if label not in firms]
        if not others or sum(replies for replies, _ in others) > _STRAY_SHARE * sum(count for _, count in others):
            firms = []
        if words_of(column) & _SPEAKER and any(_is_one_of(label, _CUSTOMER) for label, *_ in tally):
            firms += [label for label, *_ in tally if _is_one_of(label, _FIRM)]
        if firms:
            fix = " ".join(f"--where {shlex.quote(f'{column}!={label}')}" for label in dict.fromkeys(firms))
            raise AmbiguousError(
                f"{name}: the rows whose {column!r} is {firms[0]!r} seem to be the firm's own messages. Leave them "
                f"out with {fix}. If they are reviews, give --where {shlex.quote(f'{column}!=nobody')}."
            )
    if is_common:
        share = int(is_reply.sum()) / cells.height
        notes.warn(f"{share:.0%} of the rows read like the firm's replies. If they are, remove them.")


def _is_one_of(label: str, speakers: frozenset[str]) -> bool:
    """As "Support agent" is of the firm's, and the job title "Store manager" is not."""
    return frozenset() < words_of(label) - {"end"} <= speakers
