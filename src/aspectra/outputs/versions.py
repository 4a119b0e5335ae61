"""The columns that each version of the output format has, and how an older table becomes today's."""

import polars as pl

from aspectra.base.tables import Layout, distinct_names, in_columns
from aspectra.outputs.checkpoints import table_schemas

# Each table's last columns, by the version that added them.
_ADDED: dict[int, dict[str, tuple[str, ...]]] = {
    2: {
        "mentions": ("opinion", "opinion_start", "opinion_end", "reason", "intent"),
        "terms": ("opinion",),
        "reviews": ("intents", "unread"),
    },
    3: {"mentions": ("leaving",)},
}


def stored_schemas(layout: Layout, version: int) -> dict[str, pl.Schema]:
    """The columns of the three tables, as that version wrote them."""
    later = {
        (table, name) for since in _ADDED if since > version for table, names in _ADDED[since].items() for name in names
    }
    older = {
        table: pl.Schema({name: kind for name, kind in schema.items() if (table, name) not in later})
        for table, schema in table_schemas(layout).items()
    }
    # An input column named like one of the newer ones kept its name then.
    today = layout.names_in_reviews.values()
    then = distinct_names(layout.input_columns, set(older["reviews"]) - set(today))
    names = dict(zip(today, then, strict=True))
    return older | {"reviews": pl.Schema({names.get(name, name): kind for name, kind in older["reviews"].items()})}


def upgraded(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """A stored table in today's columns. New columns only ever come last, so the old ones are known by position."""
    return in_columns(pl.DataFrame(dict(zip(schema, frame.get_columns(), strict=False))), schema)
