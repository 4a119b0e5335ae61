from datetime import date

import polars as pl
import pytest

import planted_effects
from aspectra.base.tables import MENTIONS, TERMS, Columns, Layout, Tables
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import summarise


@pytest.fixture(scope="session")
def planted():
    """The benchmark's generator of results with a known truth."""
    return planted_effects


@pytest.fixture(scope="session")
def summary_of():
    """Summarise reviews given as dicts: `says` lists (clause, aspect, sentiment[, term[, column]]).

    A dict at the end of one gives more columns of its mention.
    """

    def build(
        reviews,
        *,
        aspects=("food", "staff"),
        parents=None,
        texts=("text",),
        scale=(1, 5),
        weight=None,
        new_reasons=(),
        listed=None,
        **view,
    ):
        layout = Layout(
            aspects=aspects,
            parents=parents or {},
            language="en",
            columns=Columns(text=texts, rating="stars", rating_scale=scale, date="day", weight=weight),
            input_columns=(*texts, "stars", "day", "branch", "source", "weight"),
            reasons=listed or {},
            reasons_source="list" if listed else None,
        )
        rows, mentions, terms = [], [], []
        for number, review in enumerate(reviews):
            row, feelings = dict.fromkeys(texts, "") | review | {"row": number}, {}
            for clause, aspect, sentiment, *more in review.get("says", ()):
                extra = more.pop() if more and isinstance(more[-1], dict) else {}
                column = more[1] if len(more) > 1 else texts[0]
                start = len(row[column])
                row[column] += clause + " "
                common = {"row": number, "column": column, "aspect": aspect, "sentiment": sentiment}
                scores = {"score": 0.9, "sentiment_score": {"positive": 0.9, "negative": -0.9}.get(sentiment, 0.0)}
                mentions.append(common | scores | {"start": start, "end": start + len(clause), "text": clause} | extra)
                if more and more[0]:
                    at = start + clause.index(more[0])
                    terms.append(common | {"start": at, "end": at + len(more[0]), "term": more[0]})
                feelings.setdefault(aspect, set()).add(sentiment)
            for aspect, felt in feelings.items():
                row[f"sentiment_{aspect}"] = "mixed" if {"positive", "negative"} <= felt else max(felt, key=_is_felt)
            row["parsed_rating"], row["stars"] = row.get("stars"), str(row.get("stars", ""))
            row["parsed_date"] = date.fromisoformat(row["day"]) if "day" in row else None
            rows.append({name: row.get(name) for name in layout.reviews_schema})
        tables = Tables(
            pl.DataFrame(mentions, MENTIONS), pl.DataFrame(terms, TERMS), pl.DataFrame(rows, layout.reviews_schema)
        )
        return summarise(lambda: [tables], layout, View(**view), new_reasons=new_reasons)

    return build


def _is_felt(sentiment):
    return sentiment != "neutral"
