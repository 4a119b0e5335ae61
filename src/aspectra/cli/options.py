"""The flags that several commands share. They mean the same everywhere."""

from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.base.options import ENGINES, READERS, SPLITS, InputOptions

_COLUMNS, _FILES, _MODEL, _OUTPUT = "Columns", "Reading", "Model", "Output"
_TEACHER, _REPORT = "A language model as teacher", "Report"


def _flag(panel: str, name: str, metavar: str | None, text: str, *aliases: str) -> Any:
    return typer.Option(name, *aliases, metavar=metavar, help=text, rich_help_panel=panel)


ReviewFiles = Annotated[
    list[Path],
    typer.Argument(metavar="REVIEWS", help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or text files, or a folder."),
]
Finished = Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `analyze` or `apply` wrote.")]
ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="The folder that `fit` wrote, or OUT/model.")]
ReasonsFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="The specific problems to count: YAML, or a chat model's reply. Drafted if absent."
    ),
]
AspectsFile = Annotated[Path, typer.Option("--aspects", metavar="FILE", help="A YAML file of aspects and their seeds.")]

Text = Annotated[list[str] | None, _flag(_COLUMNS, "--text", "COLUMN", "Text to read; repeatable. Guessed if absent.")]
Pros = Annotated[list[str] | None, _flag(_COLUMNS, "--pros", "COLUMN", "Text under a heading that asks for praise.")]
Cons = Annotated[list[str] | None, _flag(_COLUMNS, "--cons", "COLUMN", "Text under a heading that asks for faults.")]
Id = Annotated[str | None, _flag(_COLUMNS, "--id", "COLUMN", "Copied to each mention and term.")]
Rating = Annotated[str | None, _flag(_COLUMNS, "--rating", "COLUMN", "Stars, or a score.")]
RatingScale = Annotated[str | None, _flag(_COLUMNS, "--rating-scale", "LOW-HIGH", "Worst to best: 1-5, 5-1, or nps.")]
Date = Annotated[str | None, _flag(_COLUMNS, "--date", "COLUMN", "When each review was written.")]
DateOrder = Annotated[str | None, _flag(_COLUMNS, "--date-order", "dmy|mdy", "For dates such as 01/02/2025.")]
Weight = Annotated[str | None, _flag(_COLUMNS, "--weight", "COLUMN", "Survey weights, for every share and average.")]
By = Annotated[list[str] | None, _flag(_COLUMNS, "--by", "COLUMN", "Groups to compare; repeatable.")]

Where = Annotated[
    list[str] | None, _flag(_FILES, "--where", "COLUMN=VALUE", "Only such rows; also != < >. Repeatable.")
]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this day, month or year on.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this one.")]
Encoding = Annotated[str, _flag(_FILES, "--encoding", "NAME", "Such as cp1252, or old.csv=cp1252 for one file.")]
Sheet = Annotated[str | None, _flag(_FILES, "--sheet", "NAME", "The sheet of a workbook.")]
ReplaceBadBytes = Annotated[bool, _flag(_FILES, "--replace-bad-bytes", None, "Replace and count undecodable bytes.")]
DedupeOn = Annotated[
    list[str] | None, _flag(_FILES, "--dedupe-on", "COLUMNS", "Count rows that agree in these once; `none` keeps all.")
]

Language = Annotated[
    str, _flag(_MODEL, "--language", "CODE", "ISO 639-1, such as de or zh; auto finds it from the text.")
]
Split = Annotated[str, _flag(_MODEL, "--split", "|".join(SPLITS), "What a segment is.")]
Engine = Annotated[str, _flag(_MODEL, "--engine", "|".join(ENGINES), "auto is fast when there is text enough.")]
Reader = Annotated[str, _flag(_MODEL, "--reader", "|".join(READERS), "auto is large; small is quicker.")]
SentimentModel = Annotated[
    str | None,
    _flag(_MODEL, "--sentiment-model", "NAME", "Replaces the large reader: a hub name, a folder, `none`."),
]
Labels = Annotated[Path | None, _flag(_MODEL, "--labels", "FILE", "Your own labels, to learn from with the seeds.")]
Seed = Annotated[int, _flag(_MODEL, "--seed", "N", "For the random sample.")]

# For research and special needs. The manual describes them.
Student = Annotated[str, typer.Option("--student", hidden=True)]
Encoder = Annotated[str | None, typer.Option("--encoder", hidden=True)]
Tagger = Annotated[Path | None, typer.Option("--tagger", hidden=True)]

Teacher = Annotated[str | None, _flag(_TEACHER, "--teacher", "URL", "Send a sample to an OpenAI-compatible server.")]
TeacherModel = Annotated[str | None, _flag(_TEACHER, "--teacher-model", "NAME", "The model on that server.")]
TeacherBudget = Annotated[str, _flag(_TEACHER, "--teacher-budget", "N|all", "How many texts it reads at most.")]
TeacherLabels = Annotated[Path | None, _flag(_TEACHER, "--teacher-labels", "FILE", "Where to save its answers.")]

Title = Annotated[str | None, _flag(_REPORT, "--title", "TEXT", "The report's heading; else the file's name.")]
NoQuotes = Annotated[bool, _flag(_REPORT, "--no-quotes", None, "Leave the reviews' text out of the report.")]
KeepNames = Annotated[bool, _flag(_REPORT, "--keep-names", None, "Show people's names and street addresses.")]
Checks = Annotated[
    Path | None, _flag(_REPORT, "--checks", "FILE", "Labels of randomly drawn reviews, which correct the counts.")
]
NoChecks = Annotated[bool, _flag(_REPORT, "--no-checks", None, "Drop the checks that the folder keeps.")]
NamesOrNot = Annotated[
    bool | None, _flag(_REPORT, "--keep-names/--mask-names", None, "Show people's names and addresses, or mask them.")
]
QuotesOrNot = Annotated[
    bool | None, _flag(_REPORT, "--no-quotes/--quotes", None, "Leave the reviews' text out, or bring it back.")
]

Out = Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")]
Format = Annotated[str, _flag(_OUTPUT, "--format", "csv|parquet|xlsx|jsonl", "Of the tables.")]
Overwrite = Annotated[bool, _flag(_OUTPUT, "--overwrite", None, "Replace a finished earlier result.")]


def input_options(arguments: dict[str, Any]) -> InputOptions:
    """From a command's arguments, where a repeatable flag that was not given is None."""
    return InputOptions.among({name: value for name, value in arguments.items() if value is not None})
