"""Turns YAML into strings, lists and dicts that know their line, and names what is wrong with it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from aspectra.errors import AspectraError

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 8
MAX_ALIASES = 200
MAX_ASPECTS = 500
MAX_SEEDS = 20_000  # with the exclusions, over all aspects

TOO_MANY_SEEDS = f"there are more than {MAX_SEEDS:,} seeds and exclusions. A few for each aspect suffice."
_SURROGATES = re.compile(r"\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}", re.IGNORECASE)  # how JSON spells an emoji
_MAX_NODES = 2 * MAX_SEEDS + 10 * MAX_ASPECTS + 1  # a weight for each seed, and every key for each aspect


class Scalar(str):
    """A YAML scalar that remembers how and where it was typed."""

    line: int
    quoted: bool
    is_decimals: bool  # the `4` of `{bright: 0,4}`, which YAML cuts at the comma
    wrapped: bool  # unquoted, outside brackets and over several lines, which YAML joins with spaces


class Fault(Exception):
    """A mistake in a file, at a line or at the scalar `near`. After one of `form`, the right form is shown."""

    def __init__(self, message: str, near: object = None, *, line: int | None = None, form: bool = False) -> None:
        super().__init__(message)
        self.line, self.form = near.line if isinstance(near, Scalar) else line, form


@contextmanager
def faults_of(source: object, example: str) -> Iterator[None]:
    """Tells the block's Fault as an error in `source`."""
    try:
        yield
    except Fault as fault:
        line, form = f", line {fault.line}" if fault.line else "", f" An entry looks like {example}." * fault.form
        raise AspectraError(f"{source}{line}: {fault}{form}") from None


def read_text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise Fault(f"such a file may hold {MAX_FILE_BYTES:,} bytes. Check the path.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise Fault(f"{error.strerror}. Name a YAML file.", form=True) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Fault("this is not UTF-8 text. Save the file as UTF-8.", line=line) from None


def with_plain_spaces(text: str) -> str:
    """YAML takes only plain spaces for indentation, but editors insert tabs and web pages no-break spaces."""
    return text.replace("\xa0", " ").expandtabs(4)


def with_whole_emoji(text: str) -> str:
    return _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)


def parse_yaml(text: str) -> object:
    text = with_whole_emoji(with_plain_spaces(text))
    try:
        return _Document(text).read()
    except yaml.reader.ReaderError as error:
        line = text.encode(errors="replace").count(b"\n", 0, error.position) + 1
        raise Fault("there is a control character. Remove it, and save the file as UTF-8.", line=line) from None
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed late; the context says where it was opened.
        opened = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if opened else error.problem_mark
        line = mark.line + 1 if mark else 1
        fix = "Check the indentation (spaces or tabs, not both), colons, brackets and quotes."
        if "nesting" in str(error.problem):
            fix = f"It is nested over {MAX_NESTING} levels deep."
        elif "alias" in (error.context or ""):
            fix = "A seed cannot start with `*`, which goes at the end of a prefix, as in `charg*`."
        raise Fault(f"this is not valid YAML ({error.problem}). {fix}", line=line, form=True) from None
    except UnicodeEncodeError:
        raise Fault("there is half of a character. Type that word again.") from None


class _Document:
    """Builds strings, lists and dicts from YAML events: PyYAML's own loaders lose lines and drop duplicate keys."""

    def __init__(self, text: str) -> None:
        self._text = text
        # Unlike PyYAML's own parser, libyaml takes the question mark of `[Why so slow?]`.
        self._events: Iterator[Any] = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, object] = {}
        self._aliases = 0
        self._nodes = count(1)

    def read(self) -> object:
        documents = []
        for event in self._events:
            line = event.start_mark.line + 1
            if isinstance(event, yaml.NodeEvent) and (document := self._node(event, 0, in_brackets=False)):
                documents.append(document)
            if len(documents) > 1:
                raise Fault("a second YAML document is here. Remove the `---`.", line=line)
        return documents[0] if documents else {}

    def _node(self, event: Any, depth: int, *, in_brackets: bool) -> object:
        start, end = event.start_mark, event.end_mark
        line = start.line + 1
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        if next(self._nodes) > _MAX_NODES:
            raise Fault(TOO_MANY_SEEDS, line=line)
        if depth > MAX_NESTING:
            raise Fault(f"this is nested over {MAX_NESTING} levels deep.", line=line, form=True)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise Fault("YAML reads a word that starts with `!` as a tag. Put it in quotes.", line=line)
        node: object
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(event.value)
            node.line, node.quoted = line, event.style in ("'", '"')
            before = self._text[max(start.index - 2, 0) : start.index]
            node.is_decimals = bool(re.fullmatch(r"\d,\d+", before + node))
            node.wrapped = not (event.style or in_brackets) and end.line > start.line
        else:
            children = []
            while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
                children.append(self._node(child, depth + 1, in_brackets=bool(event.flow_style)))
            node = _items(children) if isinstance(event, yaml.SequenceStartEvent) else _pairs(children, line)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, name: str, line: int) -> object:
        self._aliases += 1
        if name not in self._anchors:
            raise Fault(f"a seed cannot start with `*`. For a prefix write `{name}*`.", line=line)
        if self._aliases > MAX_ALIASES:
            raise Fault(f"there are more than {MAX_ALIASES} YAML aliases. Write the seeds out.", line=line)
        return self._anchors[name]


def _add_decimals(weights: dict[str, object], decimals: str) -> None:
    last = next(reversed(weights))
    weights[last] = f"{weights[last]},{decimals}"


def _items(children: list[object]) -> list[object]:
    items: list[object] = []
    for child in children:
        if isinstance(child, Scalar) and child.is_decimals and items and isinstance(items[-1], dict) and items[-1]:
            _add_decimals(items[-1], child)
        else:
            items.append(child)
    return items


def _pairs(children: list[object], line: int) -> dict[str, object]:
    pairs: dict[str, object] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar) or (key == "<<" and not key.quoted):
            raise Fault("a name is needed before the colon.", key, line=line, form=True)
        if key.is_decimals and value == "" and pairs:
            _add_decimals(pairs, key)
        elif key in pairs:
            first = next(name for name in pairs if name == key)
            raise Fault(f"{key!r} is also on line {getattr(first, 'line', line)}. Keep one, or join the two.", key)
        else:
            pairs[key] = value
    return pairs
