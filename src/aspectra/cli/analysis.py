"""The commands of the main job. Each only parses and calls; heavy imports wait until it runs."""

import os
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated

import typer

from aspectra.base import notes
from aspectra.base.options import TEACHER_BUDGET, FitOptions, InputOptions, ReportOptions
from aspectra.cli import options as o


def demo(output: o.Out, format: o.Format = "csv", overwrite: o.Overwrite = False) -> None:
    """Analyse the bundled sample: model-written reviews of a fictional hotel chain."""
    from aspectra.base.aspects import read_aspects
    from aspectra.cli.terminal import show_summary
    from aspectra.inputs.reviews import Reviews
    from aspectra.jobs import analysis

    notes.inform("The demo's reviews are model-written, and its hotels do not exist.")
    columns = InputOptions(text="review", id="review_id", rating="rating", date="date", by="branch")
    to = analysis.Destination(folder=output, format=format, overwrite=overwrite)
    with as_file(files("aspectra") / "demo") as sample:
        reviews = Reviews.open(sample / "model-written-hotel-reviews.csv", columns)
        summary = analysis.analyze(reviews, read_aspects(sample / "aspects.yaml"), FitOptions(), to)
    show_summary(summary, output / "report.html")


def analyze(
    reviews: o.ReviewFiles,
    output: o.Out,
    aspects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML file of aspects and their seeds. Discovered if absent.")
    ] = None,
    reasons: o.ReasonsFile = None,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    id: o.Id = None,
    rating: o.Rating = None,
    rating_scale: o.RatingScale = None,
    date: o.Date = None,
    date_order: o.DateOrder = None,
    weight: o.Weight = None,
    by: o.By = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    dedupe_on: o.DedupeOn = None,
    language: o.Language = "auto",
    split: o.Split = "clause",
    engine: o.Engine = "auto",
    reader: o.Reader = "auto",
    student: o.Student = "default",
    encoder: o.Encoder = None,
    sentiment_model: o.SentimentModel = None,
    tagger: o.Tagger = None,
    labels: o.Labels = None,
    teacher: o.Teacher = None,
    teacher_model: o.TeacherModel = None,
    teacher_budget: o.TeacherBudget = str(TEACHER_BUDGET),
    teacher_labels: o.TeacherLabels = None,
    seed: o.Seed = 0,
    title: o.Title = None,
    no_quotes: o.NoQuotes = False,
    keep_names: o.KeepNames = False,
    checks: o.Checks = None,
    format: o.Format = "csv",
    overwrite: o.Overwrite = False,
) -> None:
    """Reviews and seeds in; tables, a report and the model out. It is `fit` and then `apply`."""
    reading, fitting = o.input_options(locals()), FitOptions.among(locals())
    from aspectra.base.aspects import read_aspects
    from aspectra.cli.terminal import show_summary
    from aspectra.inputs.reviews import Reviews
    from aspectra.jobs import analysis

    wanted = read_aspects(aspects) if aspects else None
    report = ReportOptions.among(locals())
    to = analysis.Destination(
        folder=output, format=format, overwrite=overwrite, dedupe_on=dedupe_on or (), report=report
    )
    show_summary(analysis.analyze(Reviews.open(reviews, reading), wanted, fitting, to), output / "report.html")


def fit(
    reviews: o.ReviewFiles,
    aspects: o.AspectsFile,
    output: o.Out,
    reasons: o.ReasonsFile = None,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    rating: o.Rating = None,
    rating_scale: o.RatingScale = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    language: o.Language = "auto",
    split: o.Split = "clause",
    engine: o.Engine = "auto",
    reader: o.Reader = "auto",
    student: o.Student = "default",
    encoder: o.Encoder = None,
    sentiment_model: o.SentimentModel = None,
    tagger: o.Tagger = None,
    labels: o.Labels = None,
    teacher: o.Teacher = None,
    teacher_model: o.TeacherModel = None,
    teacher_budget: o.TeacherBudget = str(TEACHER_BUDGET),
    teacher_labels: o.TeacherLabels = None,
    seed: o.Seed = 0,
    overwrite: o.Overwrite = False,
) -> None:
    """Learn a model from seeds and unlabelled reviews."""
    reading, fitting = o.input_options(locals()), FitOptions.among(locals())
    from aspectra.base.aspects import read_aspects
    from aspectra.inputs.reviews import Reviews
    from aspectra.jobs import analysis

    wanted = read_aspects(aspects)
    analysis.fit_into(output, Reviews.open(reviews, reading), wanted, fitting, overwrite)


def apply(
    model: o.ModelFolder,
    reviews: o.ReviewFiles,
    output: o.Out,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    id: o.Id = None,
    rating: o.Rating = None,
    rating_scale: o.RatingScale = None,
    date: o.Date = None,
    date_order: o.DateOrder = None,
    weight: o.Weight = None,
    by: o.By = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    dedupe_on: o.DedupeOn = None,
    title: o.Title = None,
    no_quotes: o.NoQuotes = False,
    keep_names: o.KeepNames = False,
    checks: o.Checks = None,
    format: o.Format = "csv",
    overwrite: o.Overwrite = False,
) -> None:
    """Run a model over any amount of reviews. If it is stopped, the same command goes on from where it was."""
    reading = o.input_options(locals())
    from aspectra.base import workers

    size = sum(os.path.getsize(path) for path in reviews if os.path.isfile(path))  # noqa: PTH113, PTH202 (Path's raise)
    with workers.running(size, "aspectra.jobs.streaming:prepare_worker"):  # they get ready while the input is checked
        from aspectra.cli.terminal import show_summary
        from aspectra.inputs.reviews import Reviews
        from aspectra.jobs import analysis

        report = ReportOptions.among(locals())
        to = analysis.Destination(
            folder=output, format=format, overwrite=overwrite, dedupe_on=dedupe_on or (), report=report
        )
        show_summary(analysis.apply(model, Reviews.open(reviews, reading), to), output / "report.html")


def report(
    out: o.Finished,
    by: o.By = None,
    where: o.Where = None,
    since: o.Since = None,
    until: o.Until = None,
    period: Annotated[str | None, typer.Option(metavar="day|week|month|quarter|year", help="Of the trends.")] = None,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Two periods, groups or conditions to compare.")
    ] = None,
    weight: o.Weight = None,
    title: o.Title = None,
    no_quotes: o.QuotesOrNot = None,
    keep_names: o.NamesOrNot = None,
    checks: o.Checks = None,
    no_checks: o.NoChecks = False,
    teacher: Annotated[str | None, typer.Option(metavar="URL", help="Has it word the first slide's paragraph.")] = None,
    teacher_model: Annotated[str | None, typer.Option(metavar="NAME", help="The model on that server.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="An .html or .pptx file, or a folder; else in place."),
    ] = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Redraw the report and the summary, filtered or regrouped, or make slides, without analysing again.

    Without -o, the folder keeps the checks, weights, title and choice of quotes for later reports and slides.
    """
    from aspectra.cli.terminal import show_summary
    from aspectra.jobs.reporting import redraw
    from aspectra.report.statistics.selection import View
    from aspectra.teachers.questions import LanguageModel

    view = View(by=tuple(by or ()), where=tuple(where or ()), since=since, until=until, period=period, compare=compare)
    options, model = ReportOptions.among(locals()), LanguageModel(teacher, teacher_model) if teacher else None
    show_summary(
        *redraw(out, view, options, output, weight=weight, no_checks=no_checks, overwrite=overwrite, teacher=model)
    )
