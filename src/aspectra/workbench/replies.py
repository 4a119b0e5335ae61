"""A chat model writes aspects and reasons: the prompt for it, and what its reply adds to a project."""

from dataclasses import dataclass

from aspectra.advice.codebook import paste_prompt
from aspectra.base.aspects import Aspect, parse_aspects
from aspectra.base.reasons import Reason, parse_reasons, statement_key
from aspectra.base.replies import has_both_lists, listed
from aspectra.errors import AspectraError
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.workbench.work import Work


@dataclass(frozen=True)
class Reply:
    """Its entries that the project lacks."""

    aspects: list[Aspect]
    reasons: list[Reason]
    note: str


def prompt_for(work: Work) -> str:
    profile = work.open().profile(sample_rows=SAMPLE_ROWS)
    return paste_prompt(profile, work.record.settings.fit_options(), work.aspects, work.own_reasons)


def understood(reply: str, work: Work) -> Reply:
    names = {one.name.casefold() for one in work.aspects}
    statements = {statement_key(part.statement) for one in work.own_reasons for part in (one, *one.includes)}
    reasons = [one for one in parse_reasons(reply) if statement_key(one.statement) not in statements]
    has_aspects = has_both_lists(reply) and listed(reply, "aspects")
    aspects = [one for one in (parse_aspects(reply) if has_aspects else ()) if one.name.casefold() not in names]
    if not (aspects or reasons):
        raise AspectraError("This holds nothing that is new. Paste the chat model's whole answer.")
    note = (
        "These take the place of the draft." if work.reasons and work.is_draft else "Your own entries stay as they are."
    )
    return Reply(aspects, reasons, note * bool(work.aspects))
