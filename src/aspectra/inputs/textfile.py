"""A file of text, gzipped or not, decoded by its byte order mark, or else in the encoding that the user named."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Generator
from pathlib import Path

import polars as pl
import webencodings

from aspectra.base import notes
from aspectra.base.progress import step
from aspectra.errors import AspectraError, UndecodableError
from aspectra.inputs.per_file import for_file
from aspectra.inputs.strings import CHUNK_CELLS, CHUNK_CHARACTERS, MAX_ROW_CHARACTERS, TEXT_COLUMN, Chunks, Part

# A gzip file may unpack to the larger of these. Reviews unpack to about four times their size.
MAX_GZIP_BYTES = 250_000_000
MAX_GZIP_RATIO = 100

FENCE = re.compile(r"\s*(`{3,}|~{3,}) ?\w*\s*")  # a line around a block of Markdown

_BLOCK = 1 << 20

# A decoding error gives its place in a buffer, not in the file. So bad bytes become a character that no
# valid text holds, and are found where the line is known.
_BAD = "\udfff"
_MARK_BAD = "aspectra.mark_bad"
codecs.register_error(_MARK_BAD, lambda error: (_BAD, error.end))


class TextFile:
    """Reads a file any number of times, one reading at a time, and gives each warning about it once."""

    def __init__(self, path: Path, encoding: str, replace_bad_bytes: bool, name_among_others: str | None) -> None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise AspectraError(f"--encoding {encoding!r} is unknown. Try utf-8, cp1252 or utf-16.") from None
        self.path = path
        self._name = name_among_others
        self._replace = replace_bad_bytes
        self._gzipped = path.suffix.lower() == ".gz"
        self._warnings: set[str] = set()
        self.size = _unpacked_size(path) if self._gzipped else path.stat().st_size
        with self._open() as file:
            named = webencodings.Encoding(encoding, codecs.lookup(encoding))
            self._encoding = webencodings.decode(file.read(3), named)[1].name

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            notes.warn(message)

    def share(self, characters: int) -> float:
        """About how much of the file the first `characters` are."""
        return min(1.0, characters / max(self.size, 1))

    def lines(self) -> Generator[str, None, None]:
        """Each line with its end, which is LF, CRLF or CR."""
        for number, line in enumerate(self.pieces(MAX_ROW_CHARACTERS + 1), 1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise AspectraError(
                    f"{self.path}, line {number}: a line may hold {MAX_ROW_CHARACTERS:,} characters. "
                    "Put each review on a line of its own."
                )
            yield line

    def pieces(self, limit: int) -> Generator[str, None, None]:
        """Each line, in pieces of at most `limit` characters. Markdown fences around the whole file become blank."""
        number, replaced, first_replaced = 1, 0, 0
        fence, has_begun, is_closed = "", False, False
        with io.TextIOWrapper(self._open(), self._encoding, _MARK_BAD, newline="") as file:
            piece = self._first_piece(file, limit)
            while piece:
                if _BAD in piece:
                    if not self._replace:
                        raise self._undecodable(number, piece)
                    replaced, first_replaced = replaced + piece.count(_BAD), first_replaced or number
                    piece = piece.replace(_BAD, "\ufffd")
                if not has_begun and (has_begun := not piece.isspace()) and (opening := FENCE.fullmatch(piece)):
                    fence, piece = opening[1], "\n"
                elif is_closed and not piece.isspace():
                    raise self.beside_fence(number)
                elif fence and piece.strip() == fence:
                    is_closed, piece = True, "\n"
                yield piece
                number += piece[-1] in "\r\n"
                piece = file.readline(limit)
        if replaced:
            self.warn(
                f"{self.path.name}: replaced {replaced:,} unreadable characters by \ufffd, "
                f"the first on line {first_replaced}."
            )

    def beside_fence(self, line: int) -> AspectraError:
        return AspectraError(
            f"{self.path}, line {line}: the file holds a Markdown block (```) and text outside it, as a copy from a "
            "chat does. Keep only what stands between the fences."
        )

    def _open(self) -> gzip.GzipFile | io.BufferedReader:
        return gzip.open(self.path) if self._gzipped else self.path.open("rb")

    def _option(self, encoding: str) -> str:
        """Among several files, an encoding for all of them would garble the others."""
        return for_file("--encoding", self._name, encoding) if self._name else f"--encoding {encoding}"

    def _first_piece(self, file: io.TextIOWrapper, limit: int) -> str:
        try:
            piece = file.readline(limit)
        except UnicodeError:  # UTF-16 that does not say its byte order
            piece = "\0"
        if "\0" in piece and (piece.count("\0") > len(piece) / 5 or _BAD in piece or piece.startswith("PK")):
            raise UndecodableError(
                f"{self.path}, line 1: this is not {self._encoding} text. Name its encoding, such as "
                f"{self._option('utf-16-le')}. If it is a workbook, give it the ending .xlsx."
            )
        return piece.lstrip("\ufeff")

    def _undecodable(self, number: int, piece: str) -> AspectraError:
        place = piece.index(_BAD)
        after = f", after {piece[max(0, place - 30) : place]!r}" if place else ""
        likely = f", such as {self._option('cp1252')} (Excel on Windows)" * (self._encoding != "cp1252")
        return UndecodableError(
            f"{self.path}, line {number}{after}: this is not {self._encoding} text. Name the file's encoding{likely}. "
            "If no encoding reads it, --replace-bad-bytes replaces what is broken."
        )


def _unpacked_size(path: Path) -> int:
    """Unpacking is far quicker than parsing, so a damaged or inflated file is refused here, before any other work."""
    packed, size = path.stat().st_size, 0
    limit = max(MAX_GZIP_BYTES, MAX_GZIP_RATIO * packed)
    try:
        with path.open("rb") as raw, gzip.open(raw) as file, step("Unpacking", packed) as advance:
            position = 0
            while size <= limit and (block := file.read(_BLOCK)):
                size += len(block)
                advance(raw.tell() - position)
                position = raw.tell()
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AspectraError(f"{path} is not a whole gzip file ({error}). Copy or download it again.") from None
    if size > limit:
        raise AspectraError(f"{path} unpacks to more than {limit:,} bytes, the limit for its size. Unpack it yourself.")
    return size


def plain_text_part(file: TextFile) -> Part:
    """One review a line."""

    def frame(lines: list[str]) -> pl.DataFrame:
        return pl.Series(TEXT_COLUMN, lines, dtype=pl.String).str.strip_chars_end("\r\n").to_frame()

    def chunks() -> Chunks:
        lines: list[str] = []
        characters = handed_over = 0
        for line in file.lines():
            lines += [line] * bool(line.strip())
            characters += len(line)
            if len(lines) >= CHUNK_CELLS or characters - handed_over >= CHUNK_CHARACTERS:
                yield frame(lines), file.share(characters)
                lines, handed_over = [], characters
        yield frame(lines), 1.0

    return Part((TEXT_COLUMN,), chunks)
