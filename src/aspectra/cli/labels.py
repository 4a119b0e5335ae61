"""`aspectra evaluate` and `aspectra seeds`: the user's own labels. Heavy imports wait until a command runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from aspectra.base import notes
from aspectra.base.folders import check_file_target, write_atomically
from aspectra.base.options import FitOptions
from aspectra.cli import options as o
from aspectra.cli.terminal import show, show_table
from aspectra.errors import AspectraError

if TYPE_CHECKING:
    from aspectra.model.labels.scoring import Confusion, Evaluation

LabelFile = Annotated[
    Path, typer.Argument(metavar="LABELS", help="A table of `text`, `aspects` and maybe `sentiment`.")
]
_DRAWN = 200
_SHOWN_CONFUSIONS = 6
_FEW = 10  # labelled texts of an aspect


def evaluate(
    model: o.ModelFolder,
    labels: LabelFile,
    draw: Annotated[
        list[Path] | None,
        typer.Option(metavar="REVIEWS", help="Do not score: write LABELS, with random segments of these to label."),
    ] = None,
    count: Annotated[int | None, typer.Option(metavar="N", help=f"How many to draw: {_DRAWN}.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Draw whole reviews, whose labels serve as --checks.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write the figures as .csv or .xlsx.")
    ] = None,
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    where: o.Where = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    seed: o.Seed = 0,
    overwrite: o.Overwrite = False,
) -> None:
    """Measure a model on your own labels, beside keyword search. With --draw, get a sample to label."""
    reading, seed = o.input_options(locals()), FitOptions(seed=seed).seed
    if draw and output:
        raise AspectraError("With --draw, the sample is written to LABELS itself. Leave out -o.")
    if not draw and (count is not None or whole or text or pros or cons or replace_bad_bytes):
        raise AspectraError(
            "--count, --whole, --text, --pros, --cons and the reading flags are for drawing. Add --draw REVIEWS."
        )
    from aspectra.inputs.reviews import Reviews
    from aspectra.model.labels import scoring
    from aspectra.model.labels.drawing import draw_reviews, draw_texts
    from aspectra.model.labels.files import read_labels, write_unlabelled
    from aspectra.model.labels.sheets import ENDINGS, write_sheet
    from aspectra.model.storage import load_model

    fitted = load_model(model)
    pipeline, taught = fitted.pipeline, fitted.record["taught"]
    names = pipeline.seeds.names[:-1]
    if draw:
        reviews = Reviews.open(draw, reading).defaulting_to(fitted.record["columns"])
        if labels.exists():  # not even --overwrite may cost hours of labelling
            raise AspectraError(f"{labels} already exists. To score it, leave out --draw; to draw, name a new file.")
        check_file_target(labels, *ENDINGS, overwrite=False)
        count = _DRAWN if count is None else count
        if whole:
            texts = draw_reviews(reviews, count=count, seed=seed)
            what = f"{len({text.row for text in texts}):,} reviews"
            how = f"Give each aspect its sentiment, as in `{names[0]}: positive; {names[-1]}: negative`."
        else:
            texts = list(draw_texts(reviews, pipeline, taught, count=count, seed=seed))
            what, how = f"{len(texts):,} segments", "A sentiment is optional."
        write_unlabelled(labels, texts, names)
        notes.inform(
            f"Wrote {what} to {labels}. Replace each `?` with the text's aspects, joined by `;`, or with `general` "
            f"for none. The aspects are: {', '.join(names)}. {how} Then run: aspectra evaluate {model} {labels}"
            + f"\nTo correct the report's counts, add --checks {labels} to `analyze`, `apply` or `report`."
            * whole
        )
        return
    if output:
        check_file_target(output, *ENDINGS, inputs=[labels], overwrite=overwrite)
    result = scoring.evaluate(pipeline, read_labels(labels, names, encoding=encoding, sheet=sheet), taught)
    _show_evaluation(result)
    if output:
        write_sheet(output, result.table)


def seeds(
    labels: LabelFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The aspects file to write (.yaml).")],
    count: Annotated[int, typer.Option(metavar="N", help="Seeds for each aspect at most.")] = 30,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    language: o.Language = "auto",
    overwrite: o.Overwrite = False,
) -> None:
    """Write an aspects file from a few labelled texts: the words that best set each aspect apart."""
    from aspectra.advice.labelled_seeds import as_yaml, seeds_from_labels
    from aspectra.model.labels.files import read_labels

    check_file_target(output, ".yaml", ".yml", overwrite=overwrite)
    given = read_labels(labels, None, encoding=encoding, sheet=sheet)
    found = seeds_from_labels(given, language.lower(), count)
    write_atomically(output, as_yaml(found, given).encode())
    show_table(("aspect", "best seeds"), [(name, ", ".join(list(weights)[:8])) for name, weights in found.items()])
    show(f"Wrote {output}. Edit it, then try it with `aspectra check`.")


def _show_evaluation(result: "Evaluation") -> None:
    left_out = f", without {result.taught:,} that the model was taught" if result.taught else ""
    show(f"Scored on {result.texts:,} labelled texts{left_out}.\nF1 is in percent, with its 95% interval in brackets.")
    rows = result.aspects.rows(named=True)
    header = ("aspect", "precision", "recall", "F1", "keyword\nsearch F1")
    cells = [
        (row["aspect"], _right(row, "found"), _right(row, "labelled"), _figure(row, "f1"), _figure(row, "keyword_f1"))
        for row in rows
    ]
    show_table(header, cells, figures=header[1:], has_total=True)
    if result.gain:
        value, low, high = (100 * figure for figure in result.gain)
        verdict = "better" if low > 0 else "worse" if high < 0 else "too close to call"
        show(f"F1 against keyword search: {value:+.0f} points ({low:+.0f} to {high:+.0f}): {verdict}.")
    if result.sentiment:
        value, low, high = result.sentiment
        texts = result.sentiment_texts
        show(f"Sentiment is right in {round(value * texts):,} of {texts:,} texts ({low:.0%} to {high:.0%}).")
    else:
        show("Sentiment is not scored: no text is labelled positive, negative or neutral.")
    if result.verdicts:
        value, low, high = (100 * figure for figure in result.verdicts)
        show(f"F1 of praise and blame by aspect, which the report counts: {value:.0f} ({low:.0f} to {high:.0f}).")
    if few := sum(row["labelled"] < _FEW for row in rows[:-1]):
        show(f"Aspects with under {_FEW} labels, too few to judge by: {few} of {len(rows) - 1}.")
    _show_confusions("aspect", result.confusions)
    _show_confusions("sentiment", result.sentiment_confusions)


def _right(row: dict[str, Any], base: str) -> str:
    return f"{row['right']:,} of {row[base]:,}" if row[base] else "-"


def _figure(row: dict[str, Any], name: str) -> str:
    if row[name] is None:
        return "-"
    value, low, high = (round(100 * row[name + end]) for end in ("", "_low", "_high"))
    return f"{value} {f'({low}-{high})':<8}"


def _show_confusions(kind: str, confusions: "list[Confusion]") -> None:
    from aspectra.advice.quoting import shortened

    rows = [(one.labelled, one.found, f"{one.texts:,}", shortened(one.example)) for one in confusions]
    if rows:
        show(f"\nThe commonest confusions of {kind}:")
        show_table(("labelled", "found", "texts", "such as"), rows[:_SHOWN_CONFUSIONS], figures=["texts"])
