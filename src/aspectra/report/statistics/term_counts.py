"""Each aspect's most praised and most blamed terms, and the recurring themes that no aspect covers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from aspectra.base.chance import Figure, Floats
from aspectra.base.tables import GENERAL, Layout
from aspectra.report.statistics.blocks import COMPLAINT, PRAISE, Block, verdict_bits
from aspectra.report.statistics.weighting import share_figure
from aspectra.text.masking import masked_all
from aspectra.text.words import stem_phrases

TERMS_LISTED = 5  # for each aspect and sentiment
THEMES_LISTED = 12
_FEWEST_REVIEWS = 2
_FEWEST_THEME_REVIEWS = 3
_MAX_COUNTED = 200_000  # spellings, and counters; past it the rarer half is forgotten
_LOWERCASE_WEIGHT = 4  # "Staff" often starts a sentence, but the word is "staff"
_COUNTS = ("reviews", "praise", "complaints")
_WEIGHTS = ("weight", "squares")
_USES_JUDGED = 5  # of a spelling, to tell whether it is private
_CANDIDATES = 10  # times as many as are listed are judged so, at most
_AROUND = 70  # characters on each side of such a use


@dataclass(frozen=True)
class Term:
    """A term with its variants. The counts are of reviews."""

    aspect: str
    name: str
    spellings: tuple[str, ...]
    reviews: int
    praise: int
    complaints: int
    share: Figure


@dataclass(frozen=True)
class Vocabulary:
    praised: list[Term]  # of all aspects, the most praised first
    blamed: list[Term]
    themes: list[Term]

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(self.blamed + self.praised + self.themes))


class TermCounter:
    """Counts the reviews that use each term. Variants in spelling, case and number share one key."""

    def __init__(self, layout: Layout, keep_names: bool) -> None:
        self._layout, self._keep_names = layout, keep_names
        self._spellings = pl.DataFrame(schema={"term": pl.String, "key": pl.String, "uses": pl.Int64})
        self._uses = pl.DataFrame(schema={"term": pl.String, "start": pl.Int64, "end": pl.Int64, "passage": pl.String})
        numbers = dict.fromkeys(_COUNTS, pl.Int64()) | dict.fromkeys(_WEIGHTS, pl.Float64())
        self._counts = pl.DataFrame(schema={"aspect": pl.String(), "key": pl.String()} | numbers)

    def add(self, block: Block) -> None:
        self._note_uses(block)
        terms = block.terms.with_columns(weight=block.weights[block.positions(block.terms["row"])])
        spellings = self._with_keys(terms.group_by("term").agg(uses=pl.len().cast(pl.Int64)).drop_nulls())
        verdict = pl.col("verdict")
        counts = (
            terms.lazy()
            .join(spellings.lazy(), on="term")
            .with_columns(verdict=verdict_bits(pl.col("sentiment")))
            .group_by("row", "aspect", "key")
            .agg(verdict.bitwise_or(), pl.col("weight").first())
            .group_by("aspect", "key")
            .agg(
                reviews=pl.len(),
                praise=(verdict & PRAISE > 0).sum(),
                complaints=(verdict & COMPLAINT > 0).sum(),
                weight=pl.col("weight").sum(),
                squares=pl.col("weight").pow(2).sum(),
            )
            .collect()
        )
        self._spellings = _merge(self._spellings, spellings, ["term", "key"], "uses")
        self._counts = _merge(self._counts, counts, ["aspect", "key"], "reviews")
        self._uses = self._uses.join(self._spellings, on="term", how="semi", maintain_order="left")

    def _note_uses(self, block: Block) -> None:
        """Keep the passages around each spelling's first few uses."""
        cleared = self._spellings.filter(pl.col("uses") >= _USES_JUDGED)
        uses = block.terms.join(cleared, on="term", how="anti", maintain_order="left")
        uses = uses.filter(pl.int_range(pl.len()).over("term") < _USES_JUDGED)
        opening, names = (pl.col("start") - _AROUND).clip(0), self._layout.names_in_reviews
        reviews = block.reviews[block.positions(uses["row"])]
        cells = (
            pl.when(pl.col("column") == pl.lit(one)).then(reviews[names[one]]) for one in self._layout.columns.all_text
        )
        passage = pl.coalesce(cells).str.slice(opening, pl.col("end") - opening + _AROUND).fill_null("")
        # A view of a text would keep its whole block in memory; adding nothing to it makes a copy.
        uses = uses.select(pl.col("term") + "", pl.col("start", "end") - opening, passage=passage + "")
        self._uses = pl.concat([self._uses, uses.cast(self._uses.schema)])

    def _public_spellings(self, counts: pl.DataFrame) -> pl.DataFrame:
        """A term may be a name, or a piece of an address or of a card's number, which only its review shows.

        Masking every review would be slow, so a spelling's first few uses decide: it goes if half of them are masked.
        A term goes with all its spellings if half of its uses have such a one.
        """
        spellings = self._spellings.join(counts, on="key", how="semi")
        uses = self._uses.join(spellings, on="term", how="semi", maintain_order="left")
        passages = masked_all(uses["passage"].to_list(), keep_names=self._keep_names)
        is_hidden = [
            any(first < end and start < last for first, last, _ in passage.spans)
            for passage, start, end in zip(passages, uses["start"], uses["end"], strict=True)
        ]
        votes = uses.with_columns(hidden=pl.Series(is_hidden, dtype=pl.Boolean)).group_by("term").agg(pl.mean("hidden"))
        is_public, count = pl.col("hidden") < 0.5, pl.col("uses")
        is_mostly_public = 2 * (count * is_public).sum().over("key") > count.sum().over("key")
        return spellings.join(votes, on="term").filter(is_public & is_mostly_public)

    def _with_keys(self, spellings: pl.DataFrame) -> pl.DataFrame:
        joined = spellings.join(self._spellings.select("term", "key"), on="term", how="left")
        new = joined.filter(pl.col("key").is_null())
        keys = pl.Series(stem_phrases(new["term"].to_list(), self._layout.language), dtype=pl.String)
        return pl.concat([joined.drop_nulls("key"), new.with_columns(key=keys)]).filter(pl.col("key") != "")

    def result(self, reviews: Floats) -> Vocabulary:
        """reviews: the sums of all of them."""
        is_general = pl.col("aspect") == GENERAL

        def most(count: str) -> list[Term]:
            often = self._counts.filter(~is_general, pl.col(count) >= _FEWEST_REVIEWS)
            ranked = often.sort(count, "reviews", "aspect", "key", descending=[True, False, False, False])
            return self._named(ranked, TERMS_LISTED, reviews)

        # A term that mostly turns up inside the aspects' mentions is covered already.
        is_uncovered = 2 * pl.col("reviews") > pl.col("reviews").sum().over("key")
        themes = self._counts.filter(is_general & is_uncovered & (pl.col("reviews") >= _FEWEST_THEME_REVIEWS))
        themes = themes.sort("reviews", "key", descending=[True, False])
        return Vocabulary(most("praise"), most("complaints"), self._named(themes, THEMES_LISTED, reviews))

    def _named(self, ranked: pl.DataFrame, most: int, reviews: Floats) -> list[Term]:
        """The first of each aspect that are not private."""
        term, place = pl.col("term"), pl.int_range(pl.len()).over("aspect")
        counts = ranked.filter(place < _CANDIDATES * most)
        public = self._public_spellings(first := counts.filter(place < most))
        lacking = first.join(public, on="key", how="anti")
        others = counts.join(lacking, on="aspect", how="semi").join(first, on="key", how="anti")
        public = pl.concat([public, self._public_spellings(others)])
        weight = pl.col("uses") * pl.when(term == term.str.to_lowercase()).then(_LOWERCASE_WEIGHT).otherwise(1)
        spellings = public.sort(weight, term, descending=[True, False]).group_by("key").agg(term)
        return [
            Term(
                aspect=row["aspect"],
                name=row["term"][0],
                spellings=tuple(row["term"]),
                share=share_figure(np.array([row[name] for name in ("reviews", *_WEIGHTS)], float), reviews),
                **{count: row[count] for count in _COUNTS},
            )
            for row in counts.join(spellings, on="key", maintain_order="left")
            .filter(place < most)
            .iter_rows(named=True)
        ]


def _merge(counted: pl.DataFrame, more: pl.DataFrame, keys: list[str], weight: str) -> pl.DataFrame:
    merged = pl.concat([counted, more.select(counted.columns).cast(counted.schema)]).group_by(keys).sum()
    if len(merged) <= _MAX_COUNTED:
        return merged
    return merged.sort(weight, *keys, descending=[True, False, False]).head(_MAX_COUNTED // 2)
