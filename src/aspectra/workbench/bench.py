"""Keeps the preview in step with the files. A thread does the slow work, and skips edits that are overtaken."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Condition, Thread

from aspectra.advice.checks import SeedCheck
from aspectra.advice.discovery import Proposal, as_aspects, propose
from aspectra.base.parallel import one_blas_thread
from aspectra.base.reasons_writer import draft_text
from aspectra.errors import AspectraError
from aspectra.model.labels.label import Labels
from aspectra.model.labels.passages import passages_of, taught_keys
from aspectra.model.labels.scoring import Evaluation, evaluate
from aspectra.model.sampling import SAMPLE_ROWS
from aspectra.model.storage import MANIFEST
from aspectra.workbench.checking import LEAST_CHECKS
from aspectra.workbench.editing import Edit
from aspectra.workbench.old_reasons import of_old_run, with_old_edits
from aspectra.workbench.preview import Material, Preview, draw, learn
from aspectra.workbench.project import Project
from aspectra.workbench.runs import kept_model
from aspectra.workbench.work import ASPECTS, LABELS, MODEL_VERSION, REASONS, Work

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
        self._doing: str | None = None  # "discovering", "preparing", "refitting" or "checking"
        self._improving: set[str] = set()  # the versions of the reviews whose whole sample is being read
        self._material: tuple[str, Material] | None = None  # with the version of the reviews
        self.failure: str | None = None
        self._lock = Condition()
        self._shown: Shown | None = None
        self._followed: Work | None = None
        self._proposals: tuple[str, list[Proposal]] | None = None  # with the version of the reviews
        self._waiting: dict[bool, tuple[str, Callable[[], object]]] = {}  # a refit, then (under True) a discovery

    @property
    def doing(self) -> str | None:
        return self._doing or ("improving" if self._improving else None)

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

    def read_ahead(self) -> None:
        """While the user is away at a chat model, the sample is read."""
        with self._lock:
            if not (work := self.follow()).aspects and not self._doing:
                self._queue("preparing", lambda: self._read_on(work))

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

    def _queue(self, doing: str, job: Callable[[], object]) -> None:
        self._waiting[doing == _DISCOVERING] = doing, job
        if not self._doing:
            self._set_doing(doing)
            Thread(target=self._work, daemon=True).start()  # Ctrl-C need not wait: all work is in the files

    def _set_doing(self, doing: str | None) -> None:
        self._doing = doing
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
        material, shown = self._draw(work), self.shown(work)
        shown = shown if shown and shown.preview.material is material else None
        with one_blas_thread():
            self._show(work, self._learn(work, material, shown), shown)
            with self._lock:
                if False in self._waiting:
                    return
                self._set_doing("checking")
            assert self._shown
            preview = self._shown.preview
            self._shown = replace(self._shown, check=preview.check())
            if False not in self._waiting and work.needs_draft and not (material.is_first and work.reasons):
                self._draft(preview, work)
            if False in self._waiting:
                return
            if material.is_first:  # only now, since it would take the cores from a first draft
                self._read_on(work)
                return
            accuracy = None
            try:
                accuracy = _accuracy(preview, work)
            finally:  # no estimate is better than one of another model
                self._shown = replace(self._shown, accuracy=accuracy, is_complete=True)

    def _draw(self, work: Work) -> Material:
        """Of a large sample, a part comes first."""
        if not self._material or self._material[0] != work.version():
            self._material = work.version(), draw(work, is_first=True)
        return self._material[1]

    def _read_on(self, work: Work) -> None:
        """Another thread reads the whole sample, so that edits need not wait."""
        if self._draw(work).is_first:
            with self._lock:
                if work.version() not in self._improving:
                    self._improving.add(work.version())
                    Thread(target=self._improve, args=[work], daemon=True).start()

    def _improve(self, work: Work) -> None:
        def improve() -> None:
            material = draw(work)
            with self._lock:
                if self.project.read().version() == work.version():
                    self._material, self._followed = (work.version(), material), None
                    self.follow()

        failure = _failure_of(improve)
        with self._lock:
            self._improving.remove(work.version())
            self.failure = self.failure or failure
            self._lock.notify_all()

    def _draft(self, preview: Preview, work: Work) -> None:
        """A project of the second format starts from the reasons of its model, and from the user's edits of those."""
        reasons = of_old_run(self.project)
        is_first = preview.material.is_first and not reasons
        if not reasons and (drafted := preview.material.trainer.fit(work.aspects, work.labels).reasons):
            reasons = drafted.reasons
        if self.project.read().version(REASONS) == work.version(REASONS):
            text = draft_text(with_old_edits(reasons, work.old_names(), preview.pipeline))
            self.project.offer_reasons(text.encode(), is_first=is_first)
        self.follow()

    def _show(self, work: Work, preview: Preview, shown: Shown | None) -> None:
        _ = preview.mentions, preview.terms  # here, so that no request waits for a network
        self._shown = replace(shown or Shown(work, preview), work=work, preview=preview, is_complete=False)

    def _learn(self, work: Work, material: Material, shown: Shown | None) -> Preview:
        """It is fitted again only if a file that it rests on has changed."""

        def earlier(*names: str) -> Preview | None:
            return shown.preview if shown and shown.work.version(*names) == work.version(*names) else None

        preview = earlier(ASPECTS, LABELS, REASONS, MODEL_VERSION, MANIFEST)
        if preview and preview.is_of_run == work.is_model_current:
            return preview
        if not (work.is_model_current and (preview := earlier(ASPECTS, LABELS))):
            preview = learn(material, work, earlier())
        return preview.of_run(kept_model(self.project, work).pipeline) if work.is_model_current else preview


def _accuracy(preview: Preview, work: Work) -> Evaluation | None:
    if not work.checks:
        return None
    segments = passages_of(preview.pipeline, work.checks).segments
    preview.material.trainer.networks.read(segments)  # once, into the disk cache
    try:
        return evaluate(preview.pipeline, Labels(work.checks), taught_keys(preview.pipeline, work.corrections))
    except AspectraError:  # as when the only check so far holds a corrected segment
        if len(work.checks) >= LEAST_CHECKS:
            raise
        return None


def _failure_of(job: Callable[[], object]) -> str | None:
    try:
        job()
    except AspectraError as error:
        return str(error)
    except Exception as error:  # or the page would wait for ever
        traceback.print_exc()
        return f"This is a fault in aspectra: {error!r}. Your work is saved, and the terminal shows more."
    return None
