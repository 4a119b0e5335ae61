"""The user's reviews together with the options that say how to read them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from aspectra.base import notes
from aspectra.base.options import InputOptions
from aspectra.inputs import InputProfile, Source, open_reviews, profile_input
from aspectra.inputs.names import spelling_aside

_OPENING = ("encoding", "sheet", "replace_bad_bytes")  # the other options are the survey's
_NAMED_FILES = 3


@dataclass(frozen=True)
class Reviews:
    source: Source
    options: InputOptions
    warnings: list[str]  # from reading, so far

    @classmethod
    def open(cls, given: Any, options: InputOptions) -> "Reviews":
        """`given` is a path, several, texts, or a table."""
        text, pros, cons, by = map(_names, (options.text, options.pros, options.cons, options.by))
        options = replace(options, text=text, pros=pros, cons=cons, by=by)
        with notes.collect_warnings() as warnings:
            opening = {name: getattr(options, name) for name in _OPENING}
            named = [*text, *pros, *cons, *by, *_names(options.id), *_names(options.rating), *_names(options.date)]
            return cls(open_reviews(given, **opening, named=list(filter(None, named))), options, warnings)

    @property
    def title(self) -> str:
        names = [path.name for path in self.source.paths]
        return f"{len(names)} files" if len(names) > _NAMED_FILES else ", ".join(names) or "Reviews"

    @cached_property
    def identity(self) -> tuple[str, dict[str, Any]]:
        """Changes with the content and with the options."""
        return self.source.fingerprint(), asdict(self.options)

    def profile(self, **how: Any) -> InputProfile:
        """Read through, to find faults and settle the columns. `how` is what `surveying.survey` takes besides flags."""
        roles = {name: value for name, value in asdict(self.options).items() if name not in (*_OPENING, "where")}
        with notes.collect_warnings() as warnings:
            found = profile_input(self.source, **roles, **how)
        self.warnings.extend(warnings)
        return found

    def defaulting_to(self, roles: Mapping[str, list[str]]) -> "Reviews":
        """Take the text, pros and cons columns that a model was fitted on, if none are named and the input has them."""
        names = [name for role in roles.values() for name in role]
        if self.options.text or self.options.pros or self.options.cons:
            return self
        kinds = {frozenset(map(spelling_aside, part.columns)) for part in self.source.parts if part.columns}
        missing = [name for name in names if not any(spelling_aside(name) in kind for kind in kinds)]
        is_plain = not (roles["pros"] or roles["cons"])
        if is_plain and any(name.startswith("column_") for name in names):  # a place says nothing about another file
            return self
        if is_plain and any(kind.isdisjoint(map(spelling_aside, names)) for kind in kinds):
            return self
        if missing:
            if self.source.paths and not is_plain:
                with notes.collect_warnings() as warnings:
                    notes.warn(
                        f"The model was fitted with pros or cons, but the column {missing[0]!r} is not here, "
                        "so the text is read without a heading. Name the columns with --pros and --cons."
                    )
                self.warnings.extend(warnings)
            return self
        if self.source.paths:
            notes.inform(
                f"Text: {', '.join(map(repr, names))}, as when the model was fitted. Name another with --text."
            )
        return replace(self, options=replace(self.options, text=roles["text"], pros=roles["pros"], cons=roles["cons"]))


def _names(given: object) -> list[str]:
    """One name or several, as run.json lists them. pandas may name a column by a number."""
    if given is None:
        return []
    return list(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else [str(given)]
