"""Writes a reasons file."""

import sys
from collections.abc import Iterable

import yaml

from aspectra.base.reasons import Reason, reasons_to_mapping


def reasons_text(reasons: Iterable[Reason], header: str = "") -> str:
    """A new file, in the order given. `header` is its opening comment."""
    paragraphs = [
        yaml.dump({statement: entry or None}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)
        for statement, entry in reasons_to_mapping(reasons).items()
    ]
    return "\n".join([*filter(None, ["".join(f"# {line}\n" for line in header.splitlines())]), *paragraphs])


class _Dumper(yaml.SafeDumper):
    """Seeds go in brackets, and sentences one a line. A seed with a comma is quoted, or it would be cut."""

    def represent_list(self, data: Iterable[str]) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, all(len(word) < 30 for word in data))

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, '"' if set(data) & set(",，、") else None)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", ""))
