"""Writes and revises a reasons file."""

import codecs
import hashlib
from collections.abc import Iterable, Mapping

from aspectra.base.entries_writer import Entries, revised_entries
from aspectra.base.reasons import Reason, bare_statements, parse_reasons, read_reasons, reasons_to_mapping
from aspectra.base.yaml_text import block

_DRAFT_HEADER = """\
A draft of the reasons, which a program grouped and named. The run counts exactly these entries.
Reword, add or delete some, and analyse again with --reasons and this file. A statement and its colon are enough."""


def reasons_text(reasons: Iterable[Reason], header: str = "") -> str:
    """A new file, in the order given. `header` is its opening comment."""
    paragraphs = [f"{block({statement: entry})}\n" for statement, entry in reasons_to_mapping(reasons).items()]
    return "\n".join([*filter(None, ["".join(f"# {line}\n" for line in header.splitlines())]), *paragraphs])


def draft_text(reasons: Iterable[Reason]) -> str:
    """A new file that ends with its own checksum, by which `is_draft` knows it until it is changed."""
    text = reasons_text(reasons, _DRAFT_HEADER)
    return f"{text}\n{_checksum_line(text)}\n"


def is_draft(text: str) -> bool:
    body, _, last = text.replace("\r\n", "\n").rstrip().rpartition("\n")
    return last == _checksum_line(body)


def _checksum_line(text: str) -> str:
    checksum = hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:12]
    return f"# A later run replaces this draft only while its checksum is {checksum}."


def revised_reasons(typed: bytes, reasons: Iterable[Reason], renamed: Mapping[str, str]) -> bytes:
    """The file `typed`, which may be empty, changed so that it holds `reasons`. See `revised_entries`."""
    parse_reasons(typed.decode("utf-8-sig"))  # a file with a mistake is refused, with its line
    lines = typed.splitlines(keepends=True)
    for number, statement in bare_statements(typed.decode("utf-8-sig")).items():  # each gets its colon
        mark = codecs.BOM_UTF8 * lines[number].startswith(codecs.BOM_UTF8)
        lines[number] = mark + block({statement: {}}).encode() + lines[number][len(lines[number].rstrip(b"\r\n")) :]
    given = reasons_to_mapping(reasons)
    wanted = dict.fromkeys(given) | reasons_to_mapping(read_reasons(given))  # in the order given, as they are read back
    return revised_entries(b"".join(lines), "reasons", _read, wanted, renamed)


def _read(text: str) -> Entries:
    return reasons_to_mapping(parse_reasons(text))
