"""`aspectra terms`: train a tagger on marked terms, and run it. Heavy imports wait until a command runs."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.base import notes
from aspectra.base.folders import check_file_target
from aspectra.base.options import AUTO
from aspectra.cli import options as o
from aspectra.cli.plain_help import PlainCommand, PlainGroup
from aspectra.cli.terminal import show
from aspectra.errors import AspectraError
from aspectra.training.terms.recipe import DEFAULT, PAPER, choose_recipe

app = typer.Typer(cls=PlainGroup, no_args_is_help=True, help="Train a term tagger on your own labels, and run it.")

CORPUS_SAMPLE = 200_000  # reviews held in memory for post-training


def _flag(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Training")


def _length(name: str, stage: str, default: int, paper: int) -> Any:
    return _flag(name, "N", f"Of {stage}: {default or '0 (none)'}, or the paper's {paper}.")


@app.command(cls=PlainCommand)
def train(
    spans: Annotated[
        Path, typer.Argument(metavar="SPANS", help="Texts with their terms: SemEval XML, CoNLL BIO or JSON Lines.")
    ],
    output: o.Out,
    dev: Annotated[Path | None, _flag("--dev", "SPANS", "Texts to score on. Held out from SPANS if absent.")] = None,
    corpus: Annotated[
        list[Path] | None, _flag("--corpus", "REVIEWS", "Unlabelled reviews to post-train on; repeatable.")
    ] = None,
    recipe: Annotated[
        str, _flag("--recipe", "default|paper", "paper is CFF-CNN in full, and wants a GPU.")
    ] = "default",
    encoder: Annotated[
        str | None, _flag("--encoder", "NAME", "A BERT, DistilBERT, RoBERTa, XLM-R or MPNet: a hub name or a folder.")
    ] = None,
    post_steps: Annotated[
        int | None, _length("--post-steps", "post-training", DEFAULT.post_training.steps, PAPER.post_training.steps)
    ] = None,
    epochs: Annotated[
        int | None, _length("--epochs", "fine-tuning", DEFAULT.fine_tuning.epochs, PAPER.fine_tuning.epochs)
    ] = None,
    cnn_epochs: Annotated[int | None, _length("--cnn-epochs", "the CNN", DEFAULT.cnn.epochs, PAPER.cnn.epochs)] = None,
    seed: Annotated[int, _flag("--seed", "N", "For all that is random.")] = 0,
    text: o.Text = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    overwrite: o.Overwrite = False,
) -> None:
    """Train a tagger. It needs the extra `train`. After an interruption, the same command goes on from there."""
    settings = choose_recipe(recipe, encoder=encoder, post_steps=post_steps, epochs=epochs, cnn_epochs=cnn_epochs)
    if not corpus and (post_steps or recipe == "paper"):
        raise AspectraError("Post-training needs unlabelled reviews. Name them with --corpus.")
    if not 0 <= seed < 2**63:
        raise AspectraError(f"--seed cannot be {seed}. Give a whole number from 0 up, of at most 18 digits.")
    if not (find_spec("torch") and find_spec("transformers")):
        raise AspectraError(
            "Training a tagger needs torch and transformers. In aspectra's folder, run: pip install '.[train]'"
        )
    from aspectra.components.terms.spans import read_examples
    from aspectra.inputs import open_reviews, profile_input

    examples = read_examples(spans, encoding)
    dev_examples = read_examples(dev, encoding) if dev else None
    reviews: list[str] = []
    if corpus:
        source = open_reviews(corpus, encoding=encoding, sheet=sheet, replace_bad_bytes=replace_bad_bytes)
        found = profile_input(source, text=text or (), sample_rows=CORPUS_SAMPLE, seed=seed)
        notes.inform(found.account.lines[-1])
        rows = found.sample[list(found.columns.all_text)].iter_rows()
        reviews = [review for cells in rows if (review := " ".join(filter(None, cells)).strip())]
        if not reviews:
            raise AspectraError("The --corpus has no text. Name its text column with --text.")
    from aspectra.training.terms.train import train_tagger

    score = train_tagger(
        examples, output, dev=dev_examples, reviews=reviews, recipe=settings, seed=seed, overwrite=overwrite
    )
    show(
        f"On {score.marked:,} dev terms: F1 {score.f1:.1%}, precision {score.precision:.1%}, recall {score.recall:.1%}"
    )
    show(f"Tagger: {output}")


@app.command(cls=PlainCommand)
def extract(
    tagger: Annotated[Path, typer.Argument(metavar="TAGGER", help="The folder that `terms train` wrote.")],
    reviews: o.ReviewFiles,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Such as terms.jsonl.")],
    text: o.Text = None,
    pros: o.Pros = None,
    cons: o.Cons = None,
    encoding: o.Encoding = "utf-8",
    sheet: o.Sheet = None,
    replace_bad_bytes: o.ReplaceBadBytes = False,
    language: o.Language = "auto",
    overwrite: o.Overwrite = False,
) -> None:
    """Write the terms that a tagger finds: one line each, with row, column, start, end and term."""
    from aspectra.components.terms.tagger import load_tagger
    from aspectra.inputs import open_reviews, profile_input
    from aspectra.jobs.extraction import write_terms
    from aspectra.text.language import ROWS, main_language

    source = open_reviews(reviews, encoding=encoding, sheet=sheet, replace_bad_bytes=replace_bad_bytes)
    check_file_target(output, ".jsonl", ".ndjson", inputs=source.paths, overwrite=overwrite)
    trained = load_tagger(tagger)
    found = profile_input(source, text=text or (), pros=pros or (), cons=cons or (), sample_rows=ROWS)
    notes.inform(found.account.lines[-1])
    if language == AUTO:
        language = main_language(found.sample[list(found.columns.all_text)])
    count = write_terms(trained, source, output, columns=found.columns, rows=found.rows, language=language.lower())
    notes.inform(f"Wrote {count:,} terms from {found.rows:,} reviews to {output}.")
