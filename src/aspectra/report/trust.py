"""What the report says of how far its figures have been checked."""

from aspectra.base.chance import Figure
from aspectra.base.estimates import FEWEST_ANSWERS, MODEL
from aspectra.report.statistics.summary import Summary
from aspectra.report.wording import counted, listed, spaced

_MOST_NAMED = 4


def mark(figure: Figure) -> str:
    """For beside a share. Empty if it is unchecked."""
    if not figure.answers:
        return "read by a language model" if figure.checked_by else ""
    return f"checked{' by a model' * (figure.checked_by == MODEL)} on {counted(figure.answers, 'review')}"


def standing(summary: Summary) -> str:
    """Whether the run is corrected, and what it lacks for that."""
    correction, checked = summary.correction, summary.correction.checked if summary.correction else 0
    reasons = sum(reason.subject.kind == "reason" and bool(reason.share.checked_by) for reason in summary.reason_stats)
    of_reasons = f" {counted(reasons, 'reason')} {'is' if reasons == 1 else 'are'} checked." if reasons else ""
    if not (correction and summary.is_corrected):
        lack = f"that takes labels for {counted(FEWEST_ANSWERS - checked, 'more ' * bool(checked) + 'random review')}"
        if checked >= FEWEST_ANSWERS:
            lack = f"none of the {checked:,} checked reviews tests them"
        return f"The shares of aspects are not corrected: {lack}.{of_reasons}"
    if not checked:
        return "A language model has read every review, and the figures trust it."
    untested = [
        spaced(str(subject.name))
        for subject, figures in correction.figures.items()
        if subject.kind == "aspect" and not figures
    ]
    names = listed(untested) if len(untested) <= _MOST_NAMED else counted(len(untested), "aspect")
    whose = "a language model's labels" if correction.by == MODEL else "the labels"
    return (
        f"The shares of aspects are corrected by {whose} of {checked:,} random reviews"
        f"{f', except for {names}, which none of them tests' if untested else ''}.{of_reasons}"
    )


def how_checked(summary: Summary) -> str:
    """For a reader who will check nothing: what is checked, how right the reading was, and what a range means."""
    if not (summary.correction and summary.is_corrected):
        some = any(reason.share.checked_by for reason in summary.reason_stats)
        unchecked = "only the figures marked so are checked. The others'" if some else "no figure is checked. The"
        return f"A program counted the reviews, and {unchecked} ranges allow for misreading, and hold 8 times in 10."
    opening = f"A program read the reviews. {standing(summary)}"
    agreement = summary.correction.agreement
    things = "complaints" if agreement["complaint_share"][0] else "mentions"
    labelled, found, both = agreement["complaint_share" if things == "complaints" else "share"]
    if labelled and found:
        opening += (
            f" In the checked reviews, {both:,} of the {found:,} {things} that it counted were right, and it found "
            f"{both:,} of the {labelled:,} that were labelled."
        )
    costs = " What complaints cost is corrected too." * any(impact.is_share_corrected for impact in summary.impacts)
    return f"{opening}{costs} Figures marked “as read” are the program's own counts."
