"""From the tables of a result to its report, as a page or as slides."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from aspectra.base import folders, notes
from aspectra.base.answers import Answers
from aspectra.base.columns import find_column
from aspectra.base.options import ReportOptions
from aspectra.base.reasons import DRAFT
from aspectra.base.tables import Layout, Tables
from aspectra.errors import AspectraError
from aspectra.inputs.account import Account
from aspectra.jobs.answer_files import read_answers
from aspectra.model.labels.checks import Checks, read_checks
from aspectra.model.storage import MANIFEST, fingerprint
from aspectra.outputs import Output, read_output
from aspectra.outputs.record import weighted_by
from aspectra.report.page import render_report
from aspectra.report.paragraph import written_paragraph
from aspectra.report.statistics.checked import Checked, Evidence, match_checks
from aspectra.report.statistics.reasons import NewReasons
from aspectra.report.statistics.selection import View
from aspectra.report.statistics.summary import Summary, summarise
from aspectra.teachers.questions import LanguageModel

SLIDES = ".pptx"
_NOT_WRITTEN = (".pdf", ".ppt", ".doc", ".docx")  # a user who names one of these does not mean a folder
_EVERYTHING = View()
Parts = Callable[[], Iterable[Tables]]


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a report needs besides the tables. run.json keeps it, so that a redrawn report is the same."""

    title: str
    warnings: Sequence[str]
    account: Account | None = None  # folders of formats 1 and 2 have none
    no_quotes: bool = False
    keep_names: bool = False
    checked: Checked | None = None
    check_warnings: Sequence[str] = ()  # apart from the others, since they come and go with the checks
    new_reasons: NewReasons = ()
    answers: Sequence[Answers] = ()  # kept in files of their own, which outlive a run

    @classmethod
    def stored_in(cls, record: dict[str, Any]) -> Self:
        checks = record.get("checks")
        return cls(
            title=record["title"],
            warnings=record["warnings"],
            account=Account(**record["account"]) if record.get("account") else None,
            no_quotes=record.get("no_quotes", False),
            keep_names=record.get("keep_names", False),
            checked=checks and Checked.of_record(checks),
            check_warnings=checks.get("warnings", ()) if checks else (),
            new_reasons=record.get("new_reasons", ()),
        )

    @classmethod
    def of(cls, output: Output) -> Self:
        return cls.stored_in(output.record).answered_in(output.folder, output.parts, output.layout)

    def answered_in(self, folder: Path, parts: Parts, layout: Layout) -> Self:
        """With the yes-or-no answers that the folder keeps for these reviews."""
        return replace(self, answers=read_answers(folder, parts(), layout))

    @property
    def record(self) -> dict[str, Any]:
        checks = self.checked and self.checked.record | {"warnings": list(self.check_warnings)}
        return {
            "title": self.title,
            "warnings": list(self.warnings),
            "account": self.account and asdict(self.account),
            "no_quotes": self.no_quotes,
            "keep_names": self.keep_names,
            "checks": checks,
            "new_reasons": list(self.new_reasons),
        }

    def changed_by(self, options: ReportOptions, checks: Checks | None, parts: Parts, layout: Layout) -> Self:
        """`checks` are those of the file that the options name."""
        with notes.collect_warnings() as warnings:
            checked = match_checks(checks, (part.reviews for part in parts()), layout) if checks else self.checked
        return replace(
            self,
            title=options.title or self.title,
            no_quotes=self.no_quotes if options.no_quotes is None else options.no_quotes,
            keep_names=self.keep_names if options.keep_names is None else options.keep_names,
            checked=checked,
            check_warnings=warnings if checks else self.check_warnings,
        )

    def without_checks(self) -> Self:
        return replace(self, checked=None, check_warnings=())

    def evidence(self, layout: Layout) -> Evidence:
        return Evidence(self.checked, self.answers, "draft" if layout.reasons_source in (None, DRAFT) else "reason")

    def summary(self, parts: Parts, layout: Layout, view: View = _EVERYTHING) -> Summary:
        evidence = self.evidence(layout)
        extras: dict[str, Any] = {"no_quotes": self.no_quotes, "evidence": evidence, "new_reasons": self.new_reasons}
        summary: Summary = summarise(parts, layout, view, keep_names=self.keep_names, **extras)
        return summary

    def page(self, summary: Summary, *, to_send: bool = False) -> str:
        warnings = [*self.warnings, *self.check_warnings]
        account = " ".join(self.account.lines[:-1]) if self.account else ""
        return render_report(summary, title=self.title, warnings=warnings, account=account, to_send=to_send)

    def slides(self, summary: Summary, teacher: LanguageModel | None = None) -> bytes:
        """A teacher words the first slide's paragraph."""
        from aspectra.report.slides import render_slides  # python-pptx is slow to import

        return render_slides(
            summary, title=self.title, paragraph=written_paragraph(teacher, summary) if teacher else ""
        )


def checks_in(options: ReportOptions, aspects: Sequence[str], taught: Collection[str] = ()) -> Checks | None:
    """`taught` holds the keys of the texts that the model learned from."""
    return None if options.checks is None else read_checks(Path(options.checks).expanduser(), aspects, taught)


def redraw(
    folder: Path,
    view: View,
    options: ReportOptions,
    to: Path | None,
    *,
    weight: str | None,
    no_checks: bool,
    overwrite: bool,
    teacher: LanguageModel | None = None,
) -> tuple[Summary, Path]:
    """A new report and summary, or slides, from the tables of a finished output. Also gives the report's path.

    A `weight` of None keeps that of the folder, and an empty one drops it. A redraw in place stores the weight and the
    options, so that later reports and slides agree with it. The view is for this report alone, and so is the title of
    a slice or a comparison, which would misname a report on all reviews.
    """
    if no_checks and options.checks:
        raise AspectraError("--checks gives checks, and --no-checks drops them. Give only one of the two.")
    output, ending = read_output(folder), to.suffix.lower() if to and not to.is_dir() else ""
    if ending in _NOT_WRITTEN:
        raise AspectraError(f"-o {to}: a report is an .html page or {SLIDES} slides. For a PDF, print the page.")
    if teacher and ending != SLIDES:
        raise AspectraError(f"--teacher words the first slide's paragraph. Add -o with a {SLIDES} file.")
    if to and ending == SLIDES:
        folders.check_file_target(to, overwrite=overwrite)
    elif to:
        output.check_report_target(to, overwrite=overwrite)
    layout = output.layout
    if weight is not None:
        column = find_column(weight, layout.input_columns, "--weight") if weight else None
        layout = replace(layout, columns=replace(layout.columns, weight=column))
    checks = checks_in(options, layout.aspects, _taught(output) if options.checks else ())
    stored = Report.of(output)
    report = (stored.without_checks() if no_checks else stored).changed_by(options, checks, output.parts, layout)
    summary = report.summary(output.parts, layout, view)
    reweighted = weighted_by(output.record, layout.columns.weight)
    if to and ending == SLIDES:
        folders.write_atomically(path := to, report.slides(summary, teacher))
    else:
        kept = (replace(report, title=stored.title) if view.is_narrowed else report).record | reweighted
        page = report.page(summary, to_send=to is not None)
        path = output.replace_report(summary=summary.table, report=page, to=to, overwrite=overwrite, kept=kept)
    if to and (reweighted or json.dumps(report.record["checks"]) != json.dumps(stored.record["checks"])):
        notes.inform(
            f"{path} has other {'weights' if reweighted else 'checks'} than {folder} keeps, so its figures differ from "
            "those of other reports and slides. To change them for all, run this once without -o."
        )
    return summary, path


def _taught(output: Output) -> list[str]:
    """The keys of the texts that the model learned from, if the output holds the model that made it."""
    model = output.folder / "model"
    is_here = (model / MANIFEST).is_file() and fingerprint(model) == output.record["model"]["fingerprint"]
    return list(json.loads((model / MANIFEST).read_bytes())["fit"]["taught"]) if is_here else []
