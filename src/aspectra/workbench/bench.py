"""Keeps the preview in step with the files. A thread does the slow work, and skips edits that are overtaken."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Condition, Thread

from threadpoolctl import threadpool_limits

from aspectra.advice.checks import SeedCheck
from aspectra.advice.discovery import Proposal, as_aspects, propose
from aspectra.errors import AspectraError
from aspectra.model.labels.label import Labels
from aspectra.model.labels.passages import passages_of, taught_keys
from aspectra.model.labels.scoring import Evaluation, evaluate
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.model.storage import MANIFEST, load_model
from aspectra.workbench.checking import LEAST_CHECKS
from aspectra.workbench.editing import Edit
from aspectra.workbench.preview import Material, Preview, draw, learn_labels, learn_seeds, taught
from aspectra.workbench.project import Project
from aspectra.workbench.work import ASPECTS, LABELS, MODEL, MODEL_VERSION, Work

_DISCOVERING = "discovering"


@dataclass(frozen=True)
class Shown:
    """Until it is complete, the check and the accuracy may be those of the preview before."""

    work: Work  # that the preview was made from
    preview: Preview
    check: SeedCheck | None = None
    accuracy: Evaluation | None = None
    is_complete: bool = False


class Bench:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.doing: str | None = None  # "discovering", "preparing", "refitting" or "checking"
        self.failure: str | None = None
        self._lock = Condition()
        self._shown: Shown | None = None
        self._followed: Work | None = None
        self._proposals: tuple[str, list[Proposal]] | None = None  # with the version of the reviews
        self._waiting: dict[bool, tuple[str, Callable[[], None]]] = {}  # a refit, then (under True) a discovery

    @property
    def is_discovering(self) -> bool:
        return self.doing == _DISCOVERING or True in self._waiting

    def follow(self) -> Work:
        """Read the files, and start a refit if they have changed."""
        with self._lock:
            work = self.project.read()
            if work is not self._followed:
                self._followed, self.failure = work, None
                if work.is_ready:
                    self._queue("refitting" if self.shown(work) else "preparing", lambda: self._refit(work))
            return work

    def wait(self, doing: str, seconds: float) -> None:
        """Until it does something else."""
        with self._lock:
            self._lock.wait_for(lambda: self.doing != doing, seconds)

    def retry(self) -> None:
        with self._lock:
            self._followed = None

    def discover(self) -> None:
        """The first aspects of a project are taken as they come. Later ones are only proposed."""
        work = self.follow()
        if not work.record.confirmed:
            raise AspectraError("Open a file and confirm its columns first.")
        with self._lock:
            self.failure = None
            if not self.is_discovering:
                self._queue(_DISCOVERING, lambda: self._discover(work))

    def proposals(self, work: Work) -> list[Proposal] | None:
        """Those that have not been added since."""
        if not self._proposals or self._proposals[0] != work.version():
            return None
        taken = {word.casefold() for one in work.aspects for word in (one.name, *(seed.text for seed in one.seeds))}
        return [one for one in self._proposals[1] if one.name.casefold() not in taken]

    def shown(self, work: Work) -> Shown | None:
        """The latest preview of these reviews. While a refit is under way, it is of earlier aspects or labels."""
        shown = self._shown
        return shown if shown and work.is_ready and shown.work.version() == work.version() else None

    def _queue(self, doing: str, job: Callable[[], None]) -> None:
        self._waiting[doing == _DISCOVERING] = doing, job
        if not self.doing:
            self._set_doing(doing)
            Thread(target=self._work, daemon=True).start()  # Ctrl-C need not wait: all work is in the files

    def _set_doing(self, doing: str | None) -> None:
        self.doing = doing
        self._lock.notify_all()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._set_doing(None)
                    return
                (doing, job), followed = self._waiting.pop(min(self._waiting)), self._followed
                self._set_doing(doing)
            failure = _failure_of(job)
            with self._lock:
                if self._followed is followed:  # else it is of files that have changed since
                    self.failure = self.failure or failure

    def _discover(self, work: Work) -> None:
        profile, options = work.open().profile(sample_rows=SAMPLE_ROWS), work.record.settings.fit_options()
        proposals = propose(profile, options, besides=work.aspects)
        self._proposals, now = (work.version(), proposals), self.project.read()
        if not work.aspects and now.version(ASPECTS) == work.version(ASPECTS):  # else the user has gone another way
            self.project.edit_aspects(lambda _: Edit(f"Discovered {len(proposals)} aspects", as_aspects(proposals)))
        self.follow()

    def _refit(self, work: Work) -> None:
        shown = self.shown(work)
        material = shown.preview.material if shown else draw(work)
        with threadpool_limits(1, "blas"):  # its products are narrow, and more threads spin while others need the core
            self._show(work, self._learn(work, material, shown), shown)
            with self._lock:
                if False in self._waiting:
                    return
                self._set_doing("checking")
            assert self._shown
            preview = self._shown.preview
            self._shown = replace(self._shown, check=preview.seeded.check())
            if False in self._waiting:
                return
            preview, accuracy = taught(preview, work.labels), None
            try:
                accuracy = _accuracy(preview, work)
            finally:  # no estimate is better than one of another model
                self._show(work, preview, replace(self._shown, accuracy=accuracy), is_complete=True)

    def _show(self, work: Work, preview: Preview, shown: Shown | None, *, is_complete: bool = False) -> None:
        _ = preview.mentions, preview.terms  # here, so that no request waits for a network
        self._shown = replace(shown or Shown(work, preview), work=work, preview=preview, is_complete=is_complete)

    def _learn(self, work: Work, material: Material, shown: Shown | None) -> Preview:
        """Each stage is done again only if a file that it rests on has changed."""

        def earlier(*names: str) -> Preview | None:
            return shown.preview if shown and shown.work.version(*names) == work.version(*names) else None

        if (same := earlier(ASPECTS, LABELS, MODEL_VERSION, MANIFEST)) and same.edits_in_run == work.edits_in_model:
            return same
        seeded = same.seeded if (same := earlier(ASPECTS)) else learn_seeds(material, work.aspects)
        preview = learn_labels(material, seeded, work.labels, earlier())
        if work.edits_in_model is None:
            return preview
        return preview.of_run(load_model(self.project.path(*MODEL)).pipeline, work.edits_in_model)


def _accuracy(preview: Preview, work: Work) -> Evaluation | None:
    if not work.checks:
        return None
    preview.material.trainer.networks.read(
        passages_of(preview.pipeline, work.checks).segments
    )  # once, into the disk cache
    try:
        return evaluate(preview.pipeline, Labels(work.checks), taught_keys(preview.pipeline, work.labels))
    except AspectraError:  # as when the only check so far holds a corrected segment
        if len(work.checks) >= LEAST_CHECKS:
            raise
        return None


def _failure_of(job: Callable[[], None]) -> str | None:
    try:
        job()
    except AspectraError as error:
        return str(error)
    except Exception as error:  # or the page would wait for ever
        traceback.print_exc()
        return f"This is a fault in aspectra: {error!r}. Your work is saved, and the terminal shows more."
    return None
