"""Fits the weights of the reasons' detector on the coded exports, and scores each export with those of the others."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

import aspectra
from aspectra.base.reasons import Reason
from aspectra.components.reasons.component import Reasons
from aspectra.components.reasons.detector import SeedMatches, Weights, open_sides
from reasons import SETS, Coded, figures, load
from scoring import print_row

FORMS = {
    "whole entries": lambda reason: reason,
    "without examples": lambda reason: replace(reason, examples=()),
    "bare statements": lambda reason: Reason(reason.statement),
}
_FITTED = ("likeness", "seed", "length", "with_examples", "without_examples", "lead")
_CUTS = np.arange(-2.2, -0.5, 0.1)
_WORTH = (1, -0.25)  # of a point of F1, and of one of the count error


@dataclass(frozen=True)
class Evidence:
    """Of the segments that may complain."""

    coded: Coded
    row: np.ndarray
    features: torch.Tensor  # (segments, entries, 5), in the order of _FITTED
    truth: torch.Tensor  # (reviews, entries)


def gather(coded: Coded, reader: str) -> dict[str, Evidence]:
    aspects = {"whole": {"description": "the whole"}}
    pipeline = aspectra.fit(coded.texts, aspects, reasons=coded.reasons, reader=reader)._fitted.pipeline
    segments = pipeline.components[0].segment_texts(coded.texts)
    detector, is_open = pipeline[Reasons].detector, open_sides(pipeline.predict(segments))[:, 0]
    truth = torch.tensor([[row in coded.problems[one.statement] for one in coded.reasons] for row in coded.rows])
    found, embedder = {}, detector.likeness.embedder
    for name, form in FORMS.items():
        reasons = list(map(form, coded.reasons))
        likeness = embedder.vectors(segments) @ embedder.entry_vectors(reasons).T
        seeds = SeedMatches(detector.seeds.seeds).score(segments) * bool(reasons[0].seeds)
        length, has_examples = np.log(np.diff(segments.bounds))[:, None], bool(reasons[0].examples)
        features = np.stack(np.broadcast_arrays(likeness, seeds, length, has_examples, not has_examples), axis=-1)
        found[name] = Evidence(coded, segments.row[is_open], torch.tensor(features[is_open]).float(), truth.float())
    return found


def fit(sets: list[Evidence]) -> tuple[np.ndarray, float]:
    """The likelihood is that of each review's likeliest segment. The cut weighs F1 against the count error."""
    weights = torch.tensor([12.0, 1.5, 0.4, -9.0, -8.0, 0.7], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=25, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = torch.zeros(())
        for one in sets:
            logits = one.features @ weights[:-1]
            logits = logits - weights[-1] * (logits.max(dim=1, keepdim=True).values - logits)
            rows = torch.from_numpy(one.row)[:, None].expand_as(logits)
            highest = torch.full(one.truth.shape, -8.0).scatter_reduce(0, rows, logits, "amax")
            errors = torch.nn.functional.binary_cross_entropy_with_logits(highest, one.truth, reduction="sum")
            total = total + errors / one.truth.sum()
        total.backward()
        return total

    optimiser.step(loss)
    fitted = weights.detach().numpy()
    return fitted, float(max(_CUTS, key=lambda cut: np.mean([score(one, fitted, cut) for one in sets], 0) @ _WORTH))


def score(evidence: Evidence, weights: np.ndarray, cut: float) -> tuple[float, float]:
    logits, coded = evidence.features.numpy() @ weights[:-1], evidence.coded
    best = np.where(logits.max(axis=1) > cut, logits.argmax(axis=1), -1)
    found = {one.statement: set(evidence.row[best == number].tolist()) for number, one in enumerate(coded.reasons)}
    return figures(coded, found, by_name=True)


def main(data: Path, reader: str) -> None:
    torch.set_num_threads(1)
    sets = {name: gather(load(data, name, coded_only=True), reader) for name in SETS}
    left_out = {name: fit([one for other in SETS if other != name for one in sets[other].values()]) for name in SETS}
    print_row("F1 / count error", *SETS, "mean")
    for form in FORMS:
        rows = [score(sets[name][form], *left_out[name]) for name in SETS]
        print_row(form, *(f"{f1:.1f} / {error:.0f}%" for f1, error in [*rows, np.mean(rows, axis=0)]))
    weights, cut = fit([one for own in sets.values() for one in own.values()])
    weights[3:5] -= cut
    print(
        replace(
            Weights(), cut=round(cut, 2), **dict(zip(_FITTED, weights.astype(float).round(2).tolist(), strict=True))
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--reader", default="auto")
    main(**vars(parser.parse_args()))
