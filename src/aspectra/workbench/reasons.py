"""The Reasons screen: what each entry of the file finds in the sample, and the page's edits of the entries."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import BaseModel

from aspectra.base.reason_edits import edited, find_statement, resolved, split
from aspectra.base.reasons import Reason, read_reasons, reasons_to_mapping
from aspectra.base.tables import GENERAL, INTENTS
from aspectra.errors import AspectraError
from aspectra.outputs.record import load_record
from aspectra.workbench.editing import ReasonsEdit, words_of
from aspectra.workbench.preview import Preview
from aspectra.workbench.project import Project
from aspectra.workbench.work import RESULTS

_EXAMPLES = 2


class ReasonChange(BaseModel):
    """What the page asks for. To rename a reason to another's statement joins the two."""

    action: Literal[
        "add", "accept", "rename", "split", "hide", "show", "delete", "file", "extend", "remove", "to_aspect"
    ]
    reason: str
    value: str = ""  # the new statement, the aspect, a sentence, or words as in a file
    kind: str = "complaint"
    part: str = ""  # the reason itself, or one that it includes
    field: Literal["seeds", "examples", "exclude"] = "seeds"


def listing(preview: Preview) -> dict[str, Any]:
    """Each reason that the sample tells, or told before the last edit, and the reviews with each intent."""
    mentions, rows = preview.mentions, []
    for name in (name for _, name in preview.found if name):
        own, (came, went) = mentions.filter(reason=name), preview.changes("", name)
        surest = own["text"].gather(np.argsort(-preview.likelihood(name)[own["segment"].to_numpy()], kind="stable"))
        rows.append(
            {
                "name": name,
                "reviews": own["row"].n_unique(),
                "came": int(came.sum()),
                "went": int(went.sum()),
                "aspect": own.filter(pl.col("aspect") != GENERAL)["aspect"].mode().min(),
                "examples": surest.unique(maintain_order=True)[:_EXAMPLES].to_list(),
            }
        )
    intents = {intent: mentions.filter(intent=intent)["row"].n_unique() for intent in INTENTS}
    return {"base": len(np.unique(preview.prediction.segments.row)), "reasons": rows, "intents": intents}


def proposed(project: Project, preview: Preview) -> list[tuple[Reason, int]]:
    """Each with its number of reviews. Where the report is up to date and proposes some, they are those."""
    record = project.read().has_current_results and load_record(project.path(RESULTS))
    return [
        (read_reasons({one["name"]: one.get("entry")})[0], len({row for row, *_ in one["mentions"]}))
        for one in (record or {}).get("new_reasons", ())
    ] or preview.proposals


def edit(reasons: tuple[Reason, ...], change: ReasonChange, offered: Sequence[Reason]) -> ReasonsEdit:
    """The reader of reasons files checks the outcome."""
    entries, value = reasons_to_mapping(reasons), change.value.strip()
    if change.action in ("add", "accept"):
        typed = read_reasons({change.reason: {"seeds": words_of(value), "kind": change.kind}})
        new = next((one for one in offered if one.statement == change.reason), typed[0])
        if new.statement in entries:
            raise AspectraError(f"There is already a reason “{new.statement}”.")
        return ReasonsEdit(f"Added the reason “{new.statement}”", read_reasons(entries | reasons_to_mapping([new])))
    name = find_statement(change.reason, entries)
    match change.action:
        case "rename":
            to = resolved({name: value}, list(entries))[name] or ""
            verb = "Joined" if to in entries.keys() - {name} else "Renamed"
            return ReasonsEdit(
                f"{verb} “{name}” to “{to}”", edited(reasons, {name: to}), {name: to} if to != name else {}
            )
        case "split":
            return ReasonsEdit(f"Split “{name}”", split(reasons, name))
        case "delete":
            del entries[name]
            what = f"Deleted the reason “{name}”"
        case "hide" | "show":
            entries[name]["hidden"] = change.action == "hide"
            what = f"Hid the reason “{name}”" if change.action == "hide" else f"Showed the reason “{name}” again"
        case "file":
            entries[name] |= {"kind": change.kind, "aspect": value}
            what = f"Changed the kind or the aspect of “{name}”"
        case _:
            what = _edit_words(entries[name].get("includes", {}).get(change.part, entries[name]), change)
    return ReasonsEdit(what, read_reasons(entries))


def _edit_words(entry: dict[str, Any], change: ReasonChange) -> str:
    old, value = entry.get(change.field, []), change.value.strip()
    words = old if isinstance(old, dict) else dict.fromkeys(old, 1.0)
    if change.action == "remove":
        words.pop(value, None)
        verb = f"Removed “{value[:60]}” from"
    else:
        words |= {value: 1.0} if change.field == "examples" else words_of(value)
        verb = f"Added “{value[:60]}” to"
    entry[change.field] = words if change.field == "seeds" else list(words)
    return f"{verb} “{change.reason}”"
