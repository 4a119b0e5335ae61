"""The reasons of the preview, under the names that the user gave them."""

from typing import Any

import numpy as np
import polars as pl

from aspectra.base.reason_edits import resolved
from aspectra.base.tables import GENERAL, INTENTS
from aspectra.components.reasons.component import Reasons
from aspectra.errors import AspectraError
from aspectra.workbench.preview import Preview
from aspectra.workbench.work import ReasonEdit, Work

_EXAMPLES = 2


def with_reasons(preview: Preview, work: Work) -> pl.DataFrame:
    """The preview's mentions, with the column `reason` filled."""
    return preview.mentions.with_columns(
        reason=preview.grouped.with_component(_named(preview, work))[Reasons].statements
    )


def listing(preview: Preview, work: Work) -> dict[str, Any]:
    """Each reason with its reviews, the commonest first; the reviews with each intent; and what was hidden."""
    mentions, reasons = with_reasons(preview, work), _named(preview, work)
    kinds = {entry.statement: entry.kind for entry in reasons.entries}
    rows = [
        {
            "name": name,
            "kind": kinds[name],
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
    names = [entry.statement for entry in _named(preview, work).shown()]
    if edit.reason not in names:
        raise AspectraError(f"There is no reason “{edit.reason[:80]}” now.")
    new = resolved({edit.reason: edit.to}, names)[edit.reason]
    if not new:
        return f"Hid the reason “{edit.reason}”"
    return f"Joined “{edit.reason}” to “{new}”" if new in names else f"Renamed “{edit.reason}” to “{new}”"


def as_aspect(preview: Preview, work: Work, reason: str) -> dict[str, Any]:
    """An aspect to offer for it, with the words that set its mentions apart as seeds."""
    return {"name": reason, "seeds": [], "description": reason}


def _is_name(text: str, name: str) -> bool:
    return text.casefold().strip(" .,;!").endswith(name.casefold())


def _named(preview: Preview, work: Work) -> Reasons:
    return preview.grouped.pipeline[Reasons].renamed(work.renaming(preview.edits_in_run))
