"""Turns the reasons of a project of the second format into entries."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from aspectra.base.reason_edits import edited
from aspectra.base.reasons import MAX_REASONS, Reason, read_reasons
from aspectra.components.reasons.component import Reasons
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.component import Sentiment
from aspectra.jobs.reasons import stored_reasons
from aspectra.model.pipeline import Pipeline
from aspectra.model.storage import load_model
from aspectra.outputs import read_output
from aspectra.text.masking import mask_all
from aspectra.workbench.project import Project
from aspectra.workbench.runs import has_model
from aspectra.workbench.work import MODEL, RESULTS

_EXAMPLES, _LONGEST_EXAMPLE = 8, 200


def of_old_run(project: Project) -> tuple[Reason, ...]:
    """Those of a run of the second format, as entries. Some of the clauses that each counted are its examples."""
    if not has_model(project) or (fitted := load_model(project.path(*MODEL))).pipeline[Reasons].source:
        return ()
    first = next(read_output(project.path(RESULTS)).parts()).mentions
    told = first.filter(pl.col("text").str.len_chars() <= _LONGEST_EXAMPLE).unique("text", maintain_order=True)
    return read_reasons(
        [
            replace(one, examples=tuple(mask_all(told.filter(reason=one.statement)["text"][:_EXAMPLES].to_list())))
            for one in stored_reasons(fitted)[:MAX_REASONS]
        ]
    )


def with_old_edits(
    reasons: tuple[Reason, ...], names: Mapping[str, str | None], pipeline: Pipeline
) -> tuple[Reason, ...]:
    """With the names, joins and hidden reasons of a project of the second format. An old name becomes an entry."""
    kinds, missing = {one.statement: one.kind for one in reasons}, []
    for old in sorted(names.keys() - kinds.keys()):
        signs = pipeline.predict(pipeline[Segmenter].segment_texts([old]))[Sentiment].of_mentions.sign
        missing.append(
            Reason(old, kind=kinds.setdefault(names[old] or old, "praise" if signs.sum() > 0 else "complaint"))
        )
    return edited([*reasons, *missing], names)
