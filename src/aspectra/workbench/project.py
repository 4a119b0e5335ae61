"""A project's folder. It holds all of the user's work, in files that the commands read."""

import filecmp
import json
import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from threading import RLock
from typing import TypeVar

from pydantic import ValidationError

from aspectra.base.aspects import Aspect, parse_aspects, read_aspects
from aspectra.base.aspects_writer import revised
from aspectra.base.folders import flush_files, temporary_folder, write_atomically, writing_to
from aspectra.base.reasons import Reason, read_reasons
from aspectra.base.reasons_writer import is_draft, revised_reasons
from aspectra.errors import AspectraError, refuse_newer
from aspectra.model.labels.files import read_drawn, read_labels
from aspectra.model.labels.label import Label
from aspectra.model.storage import MANIFEST
from aspectra.report.wording import counted
from aspectra.workbench.editing import Edit, ReasonsEdit, relabel, replaced
from aspectra.workbench.history import Done, History
from aspectra.workbench.label_files import LabelFile, id_of
from aspectra.workbench.replies import understood
from aspectra.workbench.settings import OF_ONE_FILE, Settings, check, check_added, check_not_empty
from aspectra.workbench.teacher import Teacher
from aspectra.workbench.work import (
    ASPECTS,
    CHECKS,
    FIRST_DRAFT,
    FORMAT_VERSION,
    LABELS,
    MODEL,
    MODEL_VERSION,
    PRIVATE,
    REASON_EDIT_FILE,
    REASON_EDITS,
    REASONS,
    RECORD,
    RESULTS,
    RESULTS_VERSION,
    REVIEWS,
    TEACHER,
    Record,
    Work,
    checksum,
)

_Content = TypeVar("_Content")
_NAME_BYTES = 200
_UNSAFE = re.compile(r'[/\\:*?"<>|\x00-\x1f\ud800-\udfff]|^[.~ ]')  # in a file's name, on any system


class Project:
    """Any thread may call it. It reads the files again whenever they change, so other programs may edit them too."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._lock = RLock()
        self._work: Work | None = None

    @cached_property
    def history(self) -> History:
        """Only for the process that holds the project: its first use rolls back an edit that a kill cut short."""
        return History(self.path(PRIVATE, "history"), self.path)

    def path(self, *names: str) -> Path:
        """Every file that the workbench reads or writes is named through this."""
        path = self.folder.joinpath(*names)
        if not Path(os.path.realpath(path)).is_relative_to(self.folder):
            raise AspectraError(f"{path} leads out of the project's folder. Put a copy in the place of the link.")
        return path

    def read(self) -> Work:
        with self._lock:
            contents = {
                name: self._bytes(name) for name in (RECORD, ASPECTS, REASONS, LABELS, CHECKS, TEACHER, REASON_EDITS)
            }
            record = self._record(contents[RECORD])
            paths = tuple(self.path(REVIEWS, name) for name in record.files)
            versions = {name: "" if data is None else checksum(data) for name, data in contents.items()}
            statuses = [path.stat() for path in paths if path.exists()]
            versions[REVIEWS] = " ".join(f"{status.st_size} {status.st_mtime_ns}" for status in statuses)
            versions[MANIFEST] = checksum(self._bytes(*MODEL, MANIFEST) or b"")
            has_run = self.path(*MODEL).is_dir()
            for name, counts in ((MODEL_VERSION, has_run), (RESULTS_VERSION, has_run), (FIRST_DRAFT, True)):
                versions[name] = (self._bytes(PRIVATE, name) or b"").decode(errors="replace") * counts
            if not self._work or self._work.versions != versions:
                self._work = self._parse(Work(record, paths, versions))
            return self._work

    def ahead(self) -> dict[str, str | None]:
        with self._lock:
            return self.history.ahead()

    def undo(self) -> Done:
        with self._lock:
            return self.history.undo()

    def redo(self) -> Done:
        with self._lock:
            return self.history.redo()

    def copy_reviews(self, source: Path) -> None:
        """For the command's argument. A file that the project already works on changes nothing."""
        with writing_to(self.folder), temporary_folder(self.path(PRIVATE)) as staged:
            self.open_reviews(shutil.copyfile(source, staged / "reviews"), source.name)

    def open_reviews(self, staged: Path, name: str) -> Done:
        """In the place of the present files. The columns' roles are offered again if they suit it."""
        with self._lock:
            check_not_empty(path := self._take(staged, name))
            name, record = path.name, self.read().record
            if name in record.files:
                return Done(f"{name} is open already")
            settings = Settings(**record.settings.model_dump(exclude=set(OF_ONE_FILE)))
            return self._save(f"Opened {name}", Record(reviews=name, settings=settings))

    def add_reviews(self, staged: Path, name: str, encoding: str | None = None) -> Done:
        """A later export, to be read with the same settings, but in its own encoding."""
        with self._lock:
            path, work = self._take(staged, name), self.read()
        if not work.record.confirmed:
            raise AspectraError("Open a first file and confirm its columns, before you add another.")
        if path in work.paths:
            raise AspectraError(f"{path.name} is in the project already.")
        record, encodings = work.record, work.record.encodings | {path.name: encoding or "utf-8"}
        check_added(path, encoding, record.settings)
        check([*work.paths, path], record.settings, encodings)
        return self._change_record(f"Added {path.name}", work, added=(*record.added, path.name), encodings=encodings)

    def leave_out_reviews(self, name: str) -> Done:
        work = self.read()
        return self._change_record(f"Left out {name}", work, added=[one for one in work.record.added if one != name])

    def confirm(self, settings: Settings) -> Done:
        work = self.with_reviews()
        check(work.paths, settings, work.record.encodings)
        return self._change_record("Confirmed the columns", work, confirmed=True, settings=settings)

    def with_reviews(self) -> Work:
        if not (work := self.read()).paths:
            raise AspectraError("There are no reviews yet. Open a file first.")
        return work

    def current_results(self) -> Path:
        """Their folder. What is taken from older ones would differ from the screens."""
        if not self.read().has_current_results:
            raise AspectraError("This needs a run with your latest edits. Start one under Results.")
        return self.path(RESULTS)

    def edit_aspects(self, change: Callable[[tuple[Aspect, ...]], Edit], typed: bytes | None = None) -> Done:
        """`typed` is the user's own file for the new aspects, which is kept as it is."""
        with self._lock:
            work = self._sound()
            edit = change(work.aspects)
            filed = tuple(replace(one, aspect=edit.renamed.get(one.aspect or "", one.aspect)) for one in work.reasons)
            is_refiled = filed != work.reasons and not work.is_draft
            return self._edit(work, edit, ReasonsEdit("", filed) if is_refiled else None, typed)

    def edit_reasons(self, change: Callable[[tuple[Reason, ...]], ReasonsEdit]) -> Done:
        with self._lock:
            return self._edit(work := self._sound(), None, change(work.reasons))

    def take_reply(self, text: str) -> Done:
        with self._lock:
            reply = understood(text, work := self._sound())
            what = f"Took {counted(len(reply.aspects), 'aspect')} and {counted(len(reply.reasons), 'reason')}"
            aspects = Edit(what, (*work.aspects, *reply.aspects)) if reply.aspects else None
            reasons = ReasonsEdit(what, (*work.own_reasons, *reply.reasons)) if reply.reasons else None
            return self._edit(work, aspects, reasons)

    def offer_reasons(self, text: bytes, *, is_first: bool = False) -> None:
        """A draft, or a teacher's list. It never replaces the user's own, and is no step to undo."""
        with self._lock:
            if (work := self.read()).is_draft and not work.problem:
                write_atomically(self.path(PRIVATE, FIRST_DRAFT), checksum(text).encode() * is_first)
                write_atomically(self.path(REASONS), text)

    def put_reasons(self, what: str, labels: Sequence[Label]) -> Done:
        """A draft becomes the user's own with that, since the labels name its entries."""
        with self._lock:
            work = self._sound()
            return self._edit(work, None, ReasonsEdit(what, work.reasons), labels=labels)

    def import_aspects(self, typed: bytes) -> Done:
        try:
            aspects = parse_aspects(typed.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise AspectraError("The aspects file is not UTF-8 text. Save it as UTF-8.") from None
        return self.edit_aspects(lambda old: replaced("Opened an aspects file", old, aspects), typed)

    def put_label(self, name: str, label: Label) -> Done:
        """`name` is LABELS or CHECKS. The label is taken to judge every aspect that there is now."""
        with self._lock:
            work = self._sound()
            if unknown := set(label.aspects) - set(work.names):
                raise AspectraError(f"There is no aspect “{min(unknown)[:80]}”. Reload the page.")
            said = [f"{aspect} ({sentiment})" if sentiment else aspect for aspect, sentiment in label.said]
            what = f"Labelled “{_opening(label)}” as {', '.join(said) if label.aspects else 'no aspect'}"
            return self._edit_labels(name, what, label, lambda file: file.put(replace(label, among=work.names)))

    def remove_label(self, name: str, label: Label) -> Done:
        what = f"Removed the label of “{_opening(label)}”"
        return self._edit_labels(name, what, label, lambda file: file.remove(id_of(label)))

    def set_teacher(self, teacher: Teacher | None) -> Done:
        done = Done("Set up the teacher" if teacher else "Removed the teacher")
        with self._lock, self.history.step(done, (TEACHER,)):
            if teacher:
                teacher.check()
                write_atomically(self.path(TEACHER), f"{teacher.model_dump_json(indent=2)}\n".encode())
            else:
                self.path(TEACHER).unlink(missing_ok=True)
        return done

    def _edit(
        self,
        work: Work,
        aspects: Edit | None,
        reasons: ReasonsEdit | None,
        typed: bytes | None = None,
        labels: Sequence[Label] = (),
    ) -> Done:
        """One step, in which the labels follow the two lists."""
        edit, files, dropped = aspects or reasons, [self._label_file(name, work) for name in (LABELS, CHECKS)], 0
        assert edit
        for file in files:
            dropped += file.change(partial(relabel, old=work.aspects, change=aspects)) if aspects else 0
            dropped += file.change(reasons.relabel) if reasons else 0
        for label in labels:
            files[0].put(label)
        loss = f", and dropped {dropped:,} of your labels with it" * bool(dropped)
        done = Done(edit.what + loss, {"renamed": dict(edit.renamed)})
        with self.history.step(done, (ASPECTS, REASONS, LABELS, CHECKS)):
            if aspects and aspects.aspects:
                typed = typed or revised(self._bytes(ASPECTS) or b"", aspects.aspects, aspects.renamed)
                write_atomically(self.path(ASPECTS), typed)
            elif aspects:
                self.path(ASPECTS).unlink()
            if reasons:
                own = b"" if work.is_draft else self._bytes(REASONS) or b""
                write_atomically(self.path(REASONS), revised_reasons(own, reasons.reasons, reasons.renamed))
            for file in files:
                file.save()
        return done

    def _edit_labels(self, name: str, what: str, label: Label, change: Callable[[LabelFile], None]) -> Done:
        with self._lock, self.history.step(done := Done(what, {"label": id_of(label)}), (name,)):
            change(file := self._label_file(name, self._sound()))
            file.save()
        return done

    def _label_file(self, name: str, work: Work) -> LabelFile:
        return LabelFile(self.path(name), work, is_drawn=name == CHECKS)

    def _sound(self) -> Work:
        """An edit must not write over a file that could not be read."""
        if problem := (work := self.read()).problem:
            raise AspectraError(problem)
        return work

    def _take(self, staged: Path, name: str) -> Path:
        """Move a file into the project. It never replaces one, so that this too can be undone."""
        name = _UNSAFE.sub("_", name.strip())
        if not 0 < len(name.encode()) <= _NAME_BYTES:
            raise AspectraError(f"The file's name needs 1 to {_NAME_BYTES} bytes. Rename it.")
        with writing_to(self.folder):
            paths = (self.path(REVIEWS, name if number == 1 else f"{number}-{name}") for number in count(1))
            path = next(path for path in paths if not path.exists() or filecmp.cmp(path, staged, shallow=False))
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                flush_files(staged.parent)
                staged.replace(path)
        return path

    def _change_record(self, what: str, work: Work, **changes: object) -> Done:
        """`work` is from before a check that may have taken long."""
        with self._lock:
            if self.read().record != work.record:
                raise AspectraError("The project's files or columns have changed meanwhile. Try again.")
            changed = Record.model_validate(dict(work.record) | changes)
            return Done(what) if changed == work.record else self._save(what, changed)

    def _save(self, what: str, record: Record) -> Done:
        record = record.model_copy(update={"format_version": FORMAT_VERSION})
        work = self.read()
        with self.history.step(done := Done(what), (RECORD, REASONS)):
            if work.is_draft and not work.problem and record.reviews != work.record.reviews:
                self.path(REASONS).unlink(missing_ok=True)  # other reviews get their own draft
            write_atomically(self.path(RECORD), f"{record.model_dump_json(indent=2)}\n".encode())
        return done

    def _bytes(self, *names: str) -> bytes | None:
        try:
            return self.path(*names).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise AspectraError(f"{self.path(*names)} cannot be read: {error.strerror}. Check it.") from error

    def _record(self, data: bytes | None) -> Record:
        if data is None:
            return Record()
        try:
            stored = json.loads(data)
            refuse_newer(f"The project {self.folder}", stored["format_version"], FORMAT_VERSION)
            return Record.model_validate(stored)
        except (ValidationError, ValueError, LookupError, TypeError):
            raise AspectraError(
                f"{self.path(RECORD)} is damaged. Delete it, and confirm the columns again; aspects and labels stay."
            ) from None

    def _parse(self, blank: Work) -> Work:
        work, has = blank, blank.versions
        try:
            if has[ASPECTS]:
                work = replace(work, aspects=read_aspects(self.path(ASPECTS)))
            if has[REASONS]:
                reasons, text = read_reasons(self.path(REASONS)), (self._bytes(REASONS) or b"").decode(errors="replace")
                work = replace(work, reasons=reasons, is_draft=is_draft(text))
            if has[LABELS]:
                work = replace(work, labels=read_labels(self.path(LABELS), *work.nameable, allow_empty=True))
            if has[CHECKS]:
                work = replace(work, checks=tuple(read_drawn(self.path(CHECKS), *work.nameable, allow_empty=True)))
            if has[TEACHER]:
                work = replace(work, teacher=self._checked(TEACHER, Teacher.model_validate_json))
            if has[REASON_EDITS]:
                work = replace(work, reason_edits=self._checked(REASON_EDITS, REASON_EDIT_FILE.validate_json))
        except AspectraError as error:
            return replace(blank, problem=str(error))
        return work

    def _checked(self, name: str, read: Callable[[bytes], _Content]) -> _Content:
        try:
            return read(self._bytes(name) or b"")
        except ValidationError as error:
            raise AspectraError(f"{self.path(name)} is damaged: {error.errors()[0]['msg']}.") from None


def _opening(label: Label) -> str:
    return label.text if len(label.text) <= 40 else f"{label.text[:40]}…"
