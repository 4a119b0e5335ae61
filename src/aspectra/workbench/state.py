"""All that the page shows apart from segments and labels, as one JSON object."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from aspectra.advice.checks import SeedCheck
from aspectra.base.estimates import FEWEST_ANSWERS
from aspectra.base.progress import present_step
from aspectra.model.labels.scoring import Evaluation
from aspectra.model.storage import MANIFEST
from aspectra.workbench.bench import Bench, Shown
from aspectra.workbench.checking import LEAST_CHECKS, count_reviews, fair_checks
from aspectra.workbench.preview import Preview
from aspectra.workbench.runs import Runner, results_of
from aspectra.workbench.wording import in_page_words
from aspectra.workbench.work import ASPECTS, CHECKS, LABELS, REASONS


def state_of(bench: Bench, runner: Runner) -> dict[str, Any]:
    run = runner.status()  # each before what it leads to, so that an idle state is never a stale one
    project, work = bench.project, bench.follow()
    doing, is_discovering, failure = bench.doing, bench.is_discovering, bench.failure
    shown, results, proposals = bench.shown(work), results_of(project, work), bench.proposals(work)
    worded = partial(in_page_words, folder=project.folder)
    return project.ahead() | {
        "folder": str(project.folder),
        "version": work.version(ASPECTS, LABELS, CHECKS, REASONS),
        "reviews": work.record.model_dump() | {"version": work.version()},
        "aspects": [asdict(aspect) for aspect in work.aspects],
        "reasons": [asdict(reason) for reason in work.reasons],
        "is_draft": work.is_draft,
        "labels": len(work.labels),
        "checks": count_reviews(work.checks),
        "teacher": work.teacher and work.teacher.model_dump(),
        "problem": work.problem and worded(work.problem),
        "failure": failure and worded(failure),
        "busy": doing and {"doing": doing, "is_discovering": is_discovering} | present_step(),
        "preview": shown and _preview(shown) | {"warnings": [*map(worded, shown.preview.material.warnings)]},
        "proposals": None if proposals is None else [asdict(one) for one in proposals],
        "run": run | {"failure": run["failure"] and worded(run["failure"])},
        "results": results and results | {"warnings": [*map(worded, results["warnings"])]},
    }


def _preview(shown: Shown) -> dict[str, Any]:
    preview, material, checks = shown.preview, shown.preview.material, shown.work.checks
    version = shown.work.version(ASPECTS, LABELS, CHECKS, MANIFEST, REASONS)
    return {
        "version": f"{version} {material.is_first} {shown.is_complete}",
        "rows": material.rows,
        "sampled": material.facts.height,
        "segments": material.table.height,
        "is_of_run": preview.is_of_run,
        "aspects": _aspects(preview, shown.check),
        "seeds": [asdict(seed) for seed in shown.check.seeds] if shown.check else [],
        "checking": {
            "least": LEAST_CHECKS,
            "most": count_reviews(material.to_check),
            "counted": count_reviews(fair_checks(material.to_check, checks)),
            "least_to_correct": FEWEST_ANSWERS,
        },
        "accuracy": _accuracy(shown.accuracy) if shown.accuracy and shown.accuracy.texts >= LEAST_CHECKS else None,
    }


def _aspects(preview: Preview, check: SeedCheck | None) -> list[dict[str, Any]]:
    aspects, rows = [], preview.prediction.segments.row
    suggestions = {aspect.name: aspect.suggestions for aspect in check.aspects} if check else {}
    for name, scores in zip(preview.names, preview.prediction.scores.T, strict=True):
        came, went = preview.changes(name)
        aspects.append(
            {
                "name": name,
                "share": len(np.unique(rows[scores > 0.5])) / len(np.unique(rows)),
                "came": int(came.sum()),
                "went": int(went.sum()),
                "suggestions": [asdict(suggestion) for suggestion in suggestions.get(name, ())],
            }
        )
    return aspects


def _accuracy(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "texts": evaluation.texts,
        "aspects": evaluation.aspects.to_dicts(),
        "sentiment": evaluation.sentiment,
        "sentiment_texts": evaluation.sentiment_texts,
    }
