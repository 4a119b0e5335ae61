"""`aspectra discover` and `aspectra check`: help with the aspects file. Heavy imports wait until a command runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.base.options import TEACHER_BUDGET, FitOptions
from aspectra.cli import options as o
from aspectra.cli.terminal import show, show_table
from aspectra.errors import AspectraError

if TYPE_CHECKING:
    from aspectra.advice.checks import CheckedAspect, CheckedSeed, SeedCheck

AspectsOut = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The aspects file to write (.yaml).")
]
Prompt = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a prompt to paste into a chat model instead.")]
Known = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own list, which a language model adds to.")]


def discover(
    reviews: o.ReviewFiles,
    output: AspectsOut = None,
    prompt: Prompt = None,
    aspects: Known = None,
    reasons: Known = None,
    count: Annotated[int, typer.Option(metavar="N", help="Aspects to propose at most.")] = 15,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    language: o.Language = "auto",
    split: o.Split = "clause",
    encoder: o.Encoder = None,
    teacher: o.Teacher = None,
    teacher_model: o.TeacherModel = None,
    teacher_budget: o.TeacherBudget = str(TEACHER_BUDGET),
    seed: o.Seed = 0,
    overwrite: o.Overwrite = False,
) -> None:
    """Propose aspects from the reviews alone or, with a language model, aspects and reasons."""
    reading, fitting = o.input_options(locals()), FitOptions.among(locals())
    if not (target := output or prompt) or (prompt and (output or teacher)):
        raise AspectraError("Give -o with the aspects file to write, or --prompt alone with a file for the prompt.")
    if (aspects or reasons) and not (prompt or teacher):
        raise AspectraError("--aspects and --reasons are for a language model to add to. Give --prompt or --teacher.")
    from aspectra.advice.codebook import paste_prompt
    from aspectra.advice.discovery import as_yaml, check_count, propose
    from aspectra.base.aspects import read_aspects
    from aspectra.base.folders import check_file_target, write_atomically
    from aspectra.base.reasons import read_reasons
    from aspectra.inputs.reviews import Reviews
    from aspectra.jobs.teaching import extend_lists
    from aspectra.model.sampling import SAMPLE_ROWS

    check_count(count)
    check_file_target(target, *((".txt", ".md") if prompt else (".yaml", ".yml")), overwrite=overwrite)
    known = read_aspects(aspects) if aspects else (), read_reasons(reasons) if reasons else ()
    profile = Reviews.open(reviews, reading).profile(sample_rows=SAMPLE_ROWS, seed=seed)
    if prompt:
        write_atomically(prompt, paste_prompt(profile, fitting, *known, count).encode())
        then = (
            "and copy the entries that you want into your own files. The answer will hold only what those lack."
            if aspects or reasons
            else "save the whole answer as reply.txt, and give that to `aspectra analyze` with --reasons reply.txt."
        )
        said = f"Wrote {prompt}, and sent nothing. It holds masked excerpts of the reviews."
        show(f"{said} Paste it into a chat model, {then}", wrap=True)
        return
    if teacher:
        show(extend_lists(profile, fitting, aspects, reasons, count, target), wrap=True)
        return
    proposals = propose(profile, fitting, count)
    write_atomically(target, as_yaml(proposals).encode())
    rows = [(one.name, percent(one.share), ", ".join(one.seeds)) for one in proposals]
    show("Proposed aspects")
    show_table(("aspect", "reviews", "seeds"), rows, figures=["reviews"])
    show(f"Wrote {output}. Edit it, then try it with `aspectra check`.")


def check(
    reviews: o.ReviewFiles,
    aspects: o.AspectsFile,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    language: o.Language = "auto",
    split: o.Split = "clause",
    encoder: o.Encoder = None,
    seed: o.Seed = 0,
) -> None:
    """Say which seeds are absent, shared or misleading, and suggest new ones."""
    reading, fitting = o.input_options(locals()), FitOptions.among(locals())
    from aspectra.advice.checks import check_aspects
    from aspectra.base.aspects import read_aspects
    from aspectra.inputs.reviews import Reviews
    from aspectra.model.sampling import SAMPLE_ROWS

    wanted = read_aspects(aspects)
    profile = Reviews.open(reviews, reading).profile(sample_rows=SAMPLE_ROWS, seed=seed)
    _show_check(check_aspects(profile, wanted, fitting))


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _show_check(found: "SeedCheck") -> None:
    aspects = {aspect.name: aspect for aspect in found.aspects}
    for name in dict.fromkeys(seed.aspect for seed in found.seeds):
        _show_aspect(name, aspects.get(name), [seed for seed in found.seeds if seed.aspect == name])
    faults = {
        "Absent": [seed for seed in found.seeds if seed.is_absent],
        "Shared": [seed for seed in found.seeds if seed.is_shared],
        "Misleading": [seed for seed in found.seeds if seed.is_misleading],
    }
    show(f"Checked {len(found.seeds):,} seeds on {found.reviews:,} reviews.")
    for fault, seeds in faults.items():
        show(f"{fault}: " + (", ".join(f"{seed.text} ({seed.aspect})" for seed in seeds) or "none"), wrap=True)


def _show_aspect(name: str, aspect: "CheckedAspect | None", seeds: "list[CheckedSeed]") -> None:
    """`aspect` is None for `general`."""
    reach = aspect and f": in {percent(aspect.share)} of reviews; {percent(aspect.coverage)} hold one of its seeds"
    show(name + (reach or ""))
    rows = [
        (seed.text, percent(seed.coverage), "" if seed.quality is None else f"{seed.quality:.2f}", _remarks(seed))
        for seed in sorted(seeds, key=lambda seed: -seed.coverage)
    ]
    show_table(("seed", "reviews", "quality", "remarks"), rows, figures=("reviews", "quality"))
    if aspect and aspect.suggestions:
        offers = [(one.text, f"{one.new_segments:,}", one.example) for one in aspect.suggestions]
        show_table(("to consider", "new segments", "such as"), offers, figures=["new segments"])


def _remarks(seed: "CheckedSeed") -> str:
    if seed.is_absent:
        return "ABSENT from the text"
    remarks = [f"SHARED with {', '.join(seed.shared_with)}"] if seed.is_shared else []
    if seed.collisions:
        remarks.append("collides with " + ", ".join(f"{one.aspect} ({one.share:.0%})" for one in seed.collisions))
    if seed.is_misleading:
        fits = f"it fits {seed.belongs_to} better" if seed.belongs_to else "it is often about something else"
        remarks.append(f"MISLEADING: {fits}, as in “{seed.example}”")
    return "; ".join(remarks)
