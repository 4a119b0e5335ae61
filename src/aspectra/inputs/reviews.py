"""The user's reviews together with the options that say how to read them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from aspectra.base import notes
from aspectra.base.columns import spelling_aside
from aspectra.base.options import InputOptions
from aspectra.inputs import InputProfile, Source, open_reviews, profile_input

_NAMED_FILES = 3


@dataclass(frozen=True)
class Reviews:
    source: Source
    options: InputOptions
    warnings: list[str]  # from reading, so far

    @classmethod
    def open(cls, given: Any, options: InputOptions) -> "Reviews":
        """`given` is a path, several, texts, or a table."""
        lists: dict[str, Any] = {flag: options.names(flag) for flag in ("text", "pros", "cons", "by", "where")}
        options = replace(options, **lists)
        named = [
            name for flag in ("text", "pros", "cons", "by", "id", "rating", "date") for name in options.names(flag)
        ]
        opening = {name: getattr(options, name) for name in ("encoding", "sheet", "replace_bad_bytes")}
        with notes.collect_warnings() as warnings:
            return cls(open_reviews(given, **opening, named=named), options, warnings)

    @property
    def title(self) -> str:
        names = [path.name for path in self.source.paths]
        return f"{len(names)} files" if len(names) > _NAMED_FILES else ", ".join(names) or "Reviews"

    @cached_property
    def identity(self) -> tuple[str, dict[str, Any]]:
        """Changes with the content and with the options."""
        return self.source.fingerprint(), asdict(self.options)

    def profile(self, **how: Any) -> InputProfile:
        """Read through, and give the account. `how` is what `profile_input` takes besides the flags."""
        with notes.collect_warnings() as warnings:
            found = profile_input(self.source, **vars(self.options), **how)
        self.warnings.extend(warnings)
        for line in found.account.lines:
            notes.inform(line)
        return found

    def defaulting_to(self, roles: Mapping[str, list[str]]) -> "Reviews":
        """Take the text, pros and cons columns that a model was fitted on, if none are named and the input has them."""
        names = {spelling_aside(name) for role in roles.values() for name in role}
        kinds = [set(map(spelling_aside, part.columns)) for part in self.source.parts if part.columns]
        is_named = self.options.text or self.options.pros or self.options.cons
        is_by_place = not (roles["pros"] or roles["cons"]) and any(name.startswith("column_") for name in roles["text"])
        if is_named or is_by_place or not names <= set().union(*kinds) or any(map(names.isdisjoint, kinds)):
            return self
        return replace(self, options=replace(self.options, text=roles["text"], pros=roles["pros"], cons=roles["cons"]))
