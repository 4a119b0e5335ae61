"""The user's reasons: the specific problems, requests and praise that are counted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from aspectra.base.aspects import Seed

KINDS = ("complaint", "praise", "request")
MAX_REASONS = 300


@dataclass(frozen=True)
class Reason:
    """An entry of a reasons file: a narrow aspect with a sign."""

    statement: str
    seeds: tuple[Seed, ...] = ()
    examples: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    aspect: str | None = None  # where the report files it; else where it is most often told
    kind: str = "complaint"
    hidden: bool = False  # a hidden one still draws its reviews away from the others
    includes: tuple["Reason", ...] = ()  # joined or renamed entries, which count under this statement

    def parts(self) -> Iterator["Reason"]:
        """What is looked for. One that only includes others is just their name, so renaming it changes no count."""
        if self.seeds or self.examples or not self.includes:
            yield replace(self, includes=())
        for part in self.includes:
            yield replace(part, exclude=(*part.exclude, *self.exclude))
