"""run.json: the file that marks an output folder as finished, and says how to read it."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aspectra.base.folders import names_inside
from aspectra.base.tables import Columns, Layout, ReasonInfo
from aspectra.errors import AspectraError

FORMAT_VERSION = 3
RECORD = "run.json"
REPORT = "report.html"


def write_record(folder: Path, record: dict[str, Any]) -> None:
    """Write run.json, with the size of each file that stands beside it."""
    sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir()) if path.is_file()}
    record = record | {"file_sizes": record.get("file_sizes", {}) | sizes}
    text = json.dumps(record, indent=2, ensure_ascii=False)
    # A file name that is not UTF-8 holds lone surrogates, which this turns into JSON's own escapes.
    (folder / RECORD).write_bytes(f"{text}\n".encode(errors="backslashreplace"))


def new_record(format: str, layout: Layout) -> dict[str, Any]:
    """The entries with which every run.json starts."""
    return {"format_version": FORMAT_VERSION, "written_by": "aspectra", "format": format, "layout": asdict(layout)}


def load_record(folder: Path) -> dict[str, Any] | None:
    """The folder's run.json, or None if it has none that is ours."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, ValueError):
        return None
    except OSError as error:
        raise AspectraError(f"Could not read {folder / RECORD}: {error.strerror}. Check its permissions.") from error
    ours = isinstance(record, dict) and record.get("written_by") == "aspectra"
    return record if ours and isinstance(record.get("file_sizes"), dict) else None


def own_files(record: dict[str, Any]) -> list[str]:
    """The files of the output that the record describes, its model apart."""
    return [*names_inside(record["file_sizes"]), RECORD]


def stored_layout(record: dict[str, Any]) -> Layout:
    """The layout that `new_record` stored."""
    stored = _with_tuples(record["layout"])
    stored["columns"] = Columns(**_with_tuples(stored["columns"]))
    stored["reasons"] = {statement: ReasonInfo(**info) for statement, info in stored.get("reasons", {}).items()}
    return Layout(**stored)


def weighted_by(record: dict[str, Any], column: str | None) -> dict[str, Any]:
    """The entry of run.json that gives the output another weight column; none if it has this one."""
    layout = record["layout"]
    if layout["columns"].get("weight") == column:
        return {}
    return {"layout": layout | {"columns": layout["columns"] | {"weight": column}}}


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
