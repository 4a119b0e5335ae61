"""Changes YAML as text, at the places that the parser marks, so that all else stays as it was typed."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import yaml

_WIDTH = 120  # a list that does not fit in brackets gets a line for each item
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[^\W\d_][\w *'’./()%$!&+-]*", re.IGNORECASE)


@dataclass
class Node:
    """A scalar, an alias, a list, a mapping, or a pair: one member of a mapping, whose children are key and value."""

    event: Any  # None for a pair
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)

    @property
    def word(self) -> str:
        """The text of a scalar, or of a pair's key."""
        return getattr(self.event, "value", "") if self.event else self.children[0].word

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent)

    @property
    def in_brackets(self) -> bool:
        return bool(getattr(self.event, "flow_style", False))

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class YamlText:
    """Make changes from the end of the text to its start, so that the places of what comes before still hold."""

    def __init__(self, text: str, parsed: str) -> None:
        """`parsed` is the text line for line as the reader takes it: with spaces for tabs, and without chatter."""
        self.text, self._lines = text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._events: Iterator[Any] = yaml.parse(parsed, Loader=yaml.CBaseLoader)
        nodes = [self._node(event) for event in self._events if isinstance(event, yaml.NodeEvent)]
        self.root = next((node for node in nodes if node.end > node.start), None)

    def replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def line_start(self, place: int) -> int:
        return self.text.rfind("\n", 0, place) + 1

    def line_end(self, place: int) -> int:
        return self.text.index("\n", place)

    def indent(self, node: Node) -> str:
        """The white space that puts a line under the node."""
        return re.sub(r"\S", " ", self.text[self.line_start(node.start) : node.start])

    def comments(self, node: Node) -> list[str]:
        """Those inside the node, and beside its last line."""
        ends = [place for one in node.walk() if not one.children for place in (one.start, one.end)]
        gaps = zip(ends[1::2], [*ends[2::2], self.line_end(node.end)], strict=True)
        return [comment for start, end in gaps for comment in re.findall(r"(?<=\s)#.*", self.text[start:end])]

    def written(self, owner: Node, member: Node, value: Any) -> str:
        """An item, or a mapping of one pair, as it would stand in the place of `member`."""
        return inline(value, bare=True) if owner.in_brackets else block(value).replace("\n", "\n" + self.indent(member))

    def append(self, owner: Node, values: Sequence[Any], gap: str = "") -> None:
        if not (owner.children and values):
            return self.replace(owner.end - 1, owner.end - 1, ", ".join(inline(one, bare=True) for one in values))
        first, last = owner.children[0], owner.children[-1]
        new, end = [self.written(owner, first, value) for value in values], self.line_end(last.end)
        if not owner.in_brackets:
            lead = self.indent(first) if owner.is_mapping else self.text[self.line_start(first.start) : first.start]
            end += len(re.findall(rf"(?:\n{self.indent(owner)}[ \t]+#.*)*", self.text[end:])[0])
            return self.replace(end, end, "".join(f"\n{gap}{lead}{one}" for one in new))
        tail = re.fullmatch(r"( *,|)( *[\]}]|)(\s+#.*|\s*)", self.text[last.end : end])
        if tail and "\n" in self.text[owner.start : last.start]:
            lines = ",".join(f"\n{self.indent(first)}{one}" for one in new)
            return self.replace(last.end, end, f",{tail[3]}{lines}{tail[1]}{tail[2]}")
        return self.replace(last.end, last.end, "".join(f", {one}" for one in new))

    def remove(self, owner: Node, member: Node) -> None:
        """The comment beside it goes too. One on a line of its own stays."""
        start, end = self.line_start(member.start), self.line_end(member.end)
        if not owner.in_brackets:
            return self.replace(start, end + 1, "".join(re.findall(r"(?m)^[ \t]*#.*\n", self.text[start : end + 1])))
        before, after = self.text[start : member.start], self.text[member.end : end]
        if comma := re.match(r" *,( *(?=[^\s#]))?", after):
            after = after[comma.end() :]
        else:
            before = re.sub(r", *$", "", before)
        is_one_line = start <= owner.start and "\n" not in self.text[member.end : owner.end]
        if not is_one_line and not re.match(r" *[^\s#\]}]", after) and "," not in self.text[start : member.start]:
            after = re.sub(r"\s+#.*", "", after)
        line = (before + after).rstrip()
        return self.replace(start, end + 1, line and f"{line}\n")

    def _node(self, event: Any) -> Node:
        node = Node(event, self._place(event.start_mark), self._place(event.end_mark))
        if not isinstance(event, yaml.CollectionStartEvent):
            node.end = node.start + len(self.text[node.start : node.end].rstrip())
            return node
        inner = []
        while not isinstance(following := next(self._events), yaml.CollectionEndEvent):
            inner.append(self._node(following))
        if node.is_mapping:
            inner = [Node(None, a.start, b.end, [a, b]) for a, b in zip(inner[::2], inner[1::2], strict=True)]
        for child in inner:
            if node.children and re.fullmatch(r"\d,\d+\s*", self.text[child.start - 2 : child.end]):
                last = node.children[-1]  # YAML has cut the weight `0,4` at its comma
                last.end = (last.children or [last])[-1].end = child.start + len(child.word)
            else:
                node.children.append(child)
        start, end = map(self._place, (following.start_mark, following.end_mark))
        node.end = end if end > start else node.children[-1].end  # without a bracket, it is marked at what follows
        return node

    def _place(self, mark: Any) -> int:
        line, start, column = self._lines[int(mark.line)], self._starts[int(mark.line)], int(mark.column)
        if "\t" not in line:
            return start + column
        return start + bisect_left(range(len(line)), column, key=lambda end: len(line[:end].expandtabs(4)))


def block(value: Any) -> str:
    """A value on lines of its own. Lists and mappings of words go in brackets where they fit."""
    if not isinstance(value, Mapping):
        return inline(value)
    lines = []
    for key, inner in value.items():
        line = f"{inline(key)}: {'' if inner == {} else inline(inner)}".rstrip()
        if isinstance(inner, Mapping):
            is_long = len(line) > _WIDTH or not all(
                isinstance(one, int | float) and one is not True for one in inner.values()
            )
            line = f"{inline(key)}:\n{block(inner)}".replace("\n", "\n  ") if is_long else line
        elif isinstance(inner, list) and len(line) > _WIDTH:
            line = "\n  - ".join([f"{inline(key)}:", *map(block, inner)])
        lines.append(line)
    return "\n".join(lines)


def inline(value: Any, *, bare: bool = False) -> str:
    """All but plain words are quoted, since the reader cuts an unquoted seed at any script's comma."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{inline(key)}: {inline(inner)}" for key, inner in value.items())
        return pairs if bare else f"{{{pairs}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(inline(one, bare=True) for one in value)}]"
    if not isinstance(value, str):
        return json.dumps(value).removesuffix(".0")
    quoted = "".join(
        one if one.isprintable() else f"\\U{ord(one):08x}" for one in json.dumps(value, ensure_ascii=False)
    )
    return value if _PLAIN.fullmatch(value) else quoted
