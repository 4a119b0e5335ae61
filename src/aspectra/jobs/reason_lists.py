"""Which list of reasons a run counts, and the file that says so."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aspectra.base import notes
from aspectra.base.aspects_yaml import Fault, read_text
from aspectra.base.folders import free_path, write_atomically
from aspectra.base.reasons import DRAFT, GIVEN, KINDS, ReasonList, ReasonsSource, read_reasons
from aspectra.base.reasons_writer import draft_text, is_draft, reasons_text

REASONS_FILE = "reasons.yaml"


def given_list(source: ReasonsSource | None, own_file: Path | None = None) -> ReasonList | None:
    """`own_file` is where the run would write its draft. If the user has changed that file, it is her list."""
    if source is None and own_file and own_file.is_file() and not _holds_a_draft(own_file):
        notes.announce(f"Counting the reasons in {own_file}, which is no longer a draft. Delete it to get a new one.")
        source = own_file
    if source is None:
        return None
    reasons = read_reasons(source)
    if not isinstance(source, str | os.PathLike):
        return ReasonList(reasons, GIVEN)
    path, kinds = Path(source).expanduser(), Counter(reason.kind for reason in reasons)
    counts = ", ".join(f"{kinds[kind]} of the kind {kind}" for kind in KINDS if kinds[kind])
    notes.inform(f"Read {len(reasons)} reasons from {source}{f' ({counts})' * (len(kinds) > 1)}.")
    return ReasonList(reasons, DRAFT if _holds_a_draft(path) else GIVEN, path)


@contextmanager
def with_its_file(listed: ReasonList | None, draft_file: Path) -> Iterator[Path | None]:
    """Yields the list's file, for the block that stores a result.

    A list that the user did not give is written once that has ended well. It replaces only an unchanged draft.
    """
    if listed and listed.source != GIVEN and not listed.path:
        text = (draft_text if listed.source == DRAFT else reasons_text)(listed.reasons).encode()
        yield (path := draft_file if _holds_a_draft(draft_file) else free_path(draft_file, text))
        write_atomically(path, text)
        return
    yield listed.path if listed else None
    if listed:
        drop_stale_draft(listed, draft_file)


def drop_stale_draft(listed: ReasonList, path: Path) -> None:
    """An earlier run's draft would misstate what this one counts."""
    if _holds_a_draft(path) and not (listed.path and listed.path.samefile(path)):
        path.unlink()


def beside(model: Path, name: str = REASONS_FILE) -> Path:
    """A model holds no review, so a draft of its reasons and a teacher's labels lie beside its folder."""
    return Path(f"{model.resolve()}-{name}")


def file_record(path: Path | None, folder: Path) -> dict[str, str | None]:
    """How an output names its reasons file: from its own folder, so that the two can move together."""
    with suppress(ValueError):  # they are on two drives
        return {"reasons_file": Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix() if path else None}
    return {"reasons_file": str(path)}


def _holds_a_draft(path: Path) -> bool:
    with suppress(Fault):
        return is_draft(read_text(path))
    return False
