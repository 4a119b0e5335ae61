"""The reasons of the preview, under the names that the user gave them."""

from typing import Any

import numpy as np
import polars as pl

from aspectra.advice.key_words import aspect_of
from aspectra.base.tables import GENERAL, INTENTS
from aspectra.components.reasons import component
from aspectra.components.reasons.editing import carried_over, edited
from aspectra.components.reasons.stored import KINDS, Reasons
from aspectra.errors import AspectraError
from aspectra.model.reasons import groups_of
from aspectra.workbench.preview import Preview
from aspectra.workbench.work import ReasonEdit, Work

_EXAMPLES = 2


def with_reasons(preview: Preview, work: Work) -> pl.DataFrame:
    """The preview's mentions, with the column `reason` filled."""
    named = preview.grouped.with_component(component.Reasons(_named(preview, work)))
    return preview.mentions.with_columns(reason=named[component.Reasons])


def listing(preview: Preview, work: Work) -> dict[str, Any]:
    """Each reason with its reviews, the commonest first; the reviews with each intent; and what was hidden."""
    mentions, reasons = with_reasons(preview, work), _named(preview, work)
    kinds = dict(zip(reasons.names, reasons.kind.tolist(), strict=True)) if reasons else {}
    rows = [
        {
            "name": name,
            "kind": KINDS[kinds[name]],
            "reviews": own["row"].n_unique(),
            "aspect": next(iter(own.filter(pl.col("aspect") != GENERAL)["aspect"].mode().sort()), None),
            "examples": [text for text in own["text"].unique(maintain_order=True) if not _is_name(text, name)][
                :_EXAMPLES
            ],
        }
        for (name,), own in mentions.drop_nulls("reason").partition_by("reason", as_dict=True).items()
    ]
    return {
        "base": len(np.unique(preview.prediction.segments.row)),
        "reasons": sorted(rows, key=lambda row: (-row["reviews"], row["name"])),
        "intents": {intent: mentions.filter(intent=intent)["row"].n_unique() for intent in INTENTS},
        "hidden": [one.reason for one in work.reason_edits if one.to is None],
    }


def describe_edit(preview: Preview, work: Work, edit: ReasonEdit) -> str:
    """What it would do. It refuses an edit that cannot be made."""
    if not (reasons := _named(preview, work)) or edit.reason not in reasons.names:
        raise AspectraError(f"There is no reason “{edit.reason[:80]}” now.")
    new = edited(reasons, {edit.reason: edit.to}).names[reasons.names.index(edit.reason)]
    if not new:
        return f"Hid the reason “{edit.reason}”"
    return f"Joined “{edit.reason}” to “{new}”" if new in reasons.names else f"Renamed “{edit.reason}” to “{new}”"


def as_aspect(preview: Preview, work: Work, reason: str) -> dict[str, Any]:
    """An aspect to offer for it, with the words that set its mentions apart as seeds."""
    mentions = with_reasons(preview, work)
    is_told = mentions["segment"].is_in(mentions.filter(reason=reason)["segment"].implode())
    told, others = (mentions.filter(own)["text"].unique(maintain_order=True).to_list() for own in (is_told, ~is_told))
    aspect = aspect_of(reason, told, others, preview.pipeline.language)
    return {"name": aspect.name, "seeds": [seed.text for seed in aspect.seeds], "description": aspect.description}


def _is_name(text: str, name: str) -> bool:
    return text.casefold().strip(" .,;!").endswith(name.casefold())


def _named(preview: Preview, work: Work) -> Reasons | None:
    pipeline = preview.grouped.pipeline
    return (groups := groups_of(pipeline)) and carried_over(
        groups, work.renaming(preview.edits_in_run), pipeline.language
    )
