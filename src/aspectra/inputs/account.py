"""The account of a run: which rows were read, which were left out and why, and what each column was taken for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from aspectra.base.tables import Columns

REPEATS = "repeating another"
_LISTED_FILES = 5


@dataclass(frozen=True)
class Account:
    rows: int  # that were read
    left_out: dict[str, int]  # by the reason, which completes "5 rows ..."
    new: dict[str, int]  # by file: its rows that count, and that no earlier file has
    columns: dict[str, str]  # what each was taken for

    @property
    def counted(self) -> int:
        return self.rows - sum(self.left_out.values())

    @property
    def lines(self) -> list[str]:
        """The last is about the columns, and the others about the rows."""
        lines = [f"Rows: {self.rows:,} read, {self.counted:,} counted."]
        if self.left_out:
            lines.append(f"Left out: {'; '.join(f'{count:,} {why}' for why, count in self.left_out.items())}.")
        if len(self.new) > 1:
            last = [f"{count:,} in {file}" for file, count in self.new.items()][-_LISTED_FILES:]
            lines.append(f"New rows: {'..., ' * (len(self.new) > len(last))}{', '.join(last)}.")
        return [*lines, f"Columns: {'; '.join(f'{name[:80]!r} as {use}' for name, use in self.columns.items())}."]


def uses_of(
    columns: Columns, ratings: Mapping[str, str], dates: Mapping[str, str], keys: Sequence[str]
) -> dict[str, str]:
    """What each column was taken for. The mappings give each file's own column, and `keys` have shown repeats."""
    scale = columns.rating_scale
    rating = f"the rating, from {scale[0]:g} to {scale[1]:g}" if scale else "a rating on no one scale"
    roles = [
        ("keys", "the key to repeats", keys),
        ("by", "groups", columns.by),
        ("text", "the text", columns.text),
        ("text", "pros", columns.pros),
        ("text", "cons", columns.cons),
        ("rating", rating + ", for the NPS" * columns.has_nps, ratings.values()),
        ("date", "the date", dates.values()),
        ("id", "the id", [columns.id]),
        ("weight", "the weight", [columns.weight]),
    ]
    return {
        name: use + " (guessed)" * (role in columns.guessed) for role, use, names in roles for name in names if name
    }
