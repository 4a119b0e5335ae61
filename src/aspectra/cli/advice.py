"""`aspectra discover` and `aspectra check`: help with the aspects file. Heavy imports wait until a command runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.base.options import TEACHER_BUDGET, FitOptions
from aspectra.cli import options as o
from aspectra.cli.terminal import show, show_table

if TYPE_CHECKING:
    from aspectra.advice.checks import CheckedAspect, CheckedSeed, SeedCheck

AspectsOut = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The aspects file to write (.yaml).")]


def discover(
    reviews: o.ReviewFiles,
    output: AspectsOut,
    count: Annotated[int, typer.Option(metavar="N", help="Aspects to propose at most.")] = 15,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    language: o.Language = "auto",
    split: o.Split = "clause",
    encoder: o.Encoder = None,
    teacher: o.Teacher = None,
    teacher_model: o.TeacherModel = None,
    teacher_budget: o.TeacherBudget = TEACHER_BUDGET,
    seed: o.Seed = 0,
    overwrite: o.Overwrite = False,
) -> None:
    """Propose an aspects file from the reviews alone."""
    reading, fitting = o.input_options(locals()), FitOptions.among(locals())
    from aspectra.advice.discovery import as_yaml, propose
    from aspectra.base.folders import check_file_target, write_atomically
    from aspectra.inputs.reviews import Reviews
    from aspectra.model.sampling import SAMPLE_ROWS

    check_file_target(output, ".yaml", ".yml", overwrite=overwrite)
    proposals = propose(Reviews.open(reviews, reading).profile(sample_rows=SAMPLE_ROWS, seed=seed), fitting, count)
    write_atomically(output, as_yaml(proposals).encode())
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
