"""Proposes entries for the complaints that no entry of the model explains."""

from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.base.parallel import one_blas_thread
from aspectra.base.reasons import Reason, reasons_to_mapping
from aspectra.base.tables import Tables
from aspectra.components.reasons.component import Reasons
from aspectra.components.reasons.detector import NONE
from aspectra.components.reasons.drafting.clauses import WRITER, Clauses
from aspectra.components.reasons.drafting.draft import pools
from aspectra.components.reasons.drafting.grouping import LEAST_REVIEWS
from aspectra.components.reasons.embedders import STEPS
from aspectra.components.reasons.proposing import propose_entries, space_of
from aspectra.jobs.reporting import Parts, Report
from aspectra.model.pipeline import Prediction
from aspectra.model.storage import Fitted
from aspectra.text.segments import segment_texts

MOST_COMPLAINTS = 6_000  # clauses, explained or not
_PLACE = ("row", "column", "start")


@one_blas_thread()
def with_new(report: Report, fitted: Fitted, parts: Parts) -> Report:
    """The report with its proposals. They come from a sample, in which the reviews dated after the fit come first."""
    pipeline, drawn = fitted.pipeline, list[pl.DataFrame]()
    if (matcher := pipeline[Reasons].matcher) is None:
        return report
    last_date = pl.lit(fitted.record["sample"].get("last_date"), pl.String).str.to_date()
    for part in parts():
        held = pl.concat([*drawn, _complaints(part, last_date)])
        drawn = [held.sort("is_earlier", "lot", *_PLACE).head(MOST_COMPLAINTS)]
    if not drawn or (~drawn[0]["is_explained"]).sum() < LEAST_REVIEWS:
        return report
    lines = segment_texts(drawn[0]["text"].to_list(), pipeline.language, "line")
    table, space = drawn[0][lines.row], space_of(matcher)
    read = table["vector"].to_numpy() / np.float32(STEPS) if "vector" in table else None
    clauses = Clauses(lines, space, space.vectors(lines, read), table["writer"].to_numpy())
    pool = np.flatnonzero(~table["is_explained"].to_numpy())
    new = [
        {
            "name": one.reason.statement,
            "mentions": [list(place) for place in table[one.members].select(_PLACE).unique().sort(_PLACE).rows()],
            "entry": reasons_to_mapping([one.reason])[one.reason.statement],
        }
        for one in propose_entries(clauses, pool, pipeline.predict(lines))
    ]
    return replace(report, new_reasons=new)


def proposals_in(prediction: Prediction) -> list[tuple[Reason, int]]:
    """Each with its number of reviews."""
    segments, space = prediction.segments, space_of(prediction.pipeline[Reasons].detector)
    explained = prediction.mentions.segment[prediction[Reasons].entry != NONE]
    pool = np.setdiff1d(pools(prediction)["complaint"], explained)
    found = propose_entries(Clauses.of(segments, space), pool, prediction)
    return [(one.reason, len(set(segments.row[one.members]))) for one in found]


def _complaints(part: Tables, last_date: pl.Expr) -> pl.DataFrame:
    """Where there is an index, only its clauses, with their vectors: so none is read again."""
    later = part.reviews.filter(pl.col("parsed_date") > last_date)["row"].implode()
    mentions = part.mentions
    if part.index is not None:
        mentions = mentions.filter(pl.col("row").is_in(part.index["row"].implode()))
    is_complaint = (pl.col("sentiment") == "negative") & pl.col("intent").ne_missing("request")
    clauses = (
        mentions.group_by(_PLACE, maintain_order=True)
        .agg(pl.col("text").first(), is_complaint=is_complaint.any(), is_explained=pl.col("reason").is_not_null().any())
        .with_columns(writer=WRITER)
        .filter("is_complaint")
        .with_columns(is_earlier=~pl.col("row").is_in(later), lot=pl.col("row") * 2654435761 % 1_000_003)
    )
    if part.index is None:
        return clauses
    known = part.index.select(*_PLACE, "vector", is_explained=pl.col("entries").arr.max() >= 0)  # by a hidden one too
    return clauses.drop("is_explained").join(known, on=_PLACE)
