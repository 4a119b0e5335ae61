"""Revises the entries of an aspects or reasons file in place. Comments, order, style and a reply's chatter stay."""

import codecs
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import yaml

from aspectra.base.aspects import typed_words
from aspectra.base.aspects_yaml import with_plain_spaces, with_whole_emoji
from aspectra.base.replies import LISTS, NAMING_KEYS, without_chatter
from aspectra.base.yaml_text import Node, YamlText, block, inline
from aspectra.errors import AspectraError

Entries = Mapping[str, Any]  # a name -> a list of seeds, or the fields that are not empty


def revised_entries(
    typed: bytes, which: str, read: Callable[[str], Entries], wanted: Entries, renamed: Mapping[str, str]
) -> bytes:
    """The file `typed`, which may be empty, changed so that `read` finds `wanted` in its list `which`.

    `renamed` gives the entry that takes over an old one: under a new name, or by a merge.
    """
    text = with_whole_emoji(typed.decode("utf-8-sig"))
    ending = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n" * bool(text)
    old = read(text) if text else {}
    for afresh in (False, True):  # an entry in a rare form is written anew, under its comments
        with suppress(AspectraError, yaml.YAMLError):
            new = _Revision(text, which, afresh).of(old, wanted, renamed)
            if read(new) == wanted:
                return codecs.BOM_UTF8 * typed.startswith(codecs.BOM_UTF8) + new.replace("\n", ending).encode()
    raise AspectraError(f"The {which} file is in a form that cannot take this change. Make it in an editor.")


class _Revision(YamlText):
    def __init__(self, text: str, which: str, afresh: bool) -> None:
        super().__init__(text, with_plain_spaces(without_chatter(text, which)))
        self._which, self._afresh = which, afresh
        self._anchors: set[str] = set()  # those in changed entries, whose aliases have to be spelled out

    def of(self, old: Entries, wanted: Entries, renamed: Mapping[str, str]) -> str:
        owner = self.root
        if not owner:
            return self.text + "".join(f"{block({name: entry})}\n" for name, entry in wanted.items())
        spellings = {_key(name): name for name in old}
        lists = {_key(pair.word): pair for pair in owner.children if owner.is_mapping}
        if lists and lists.keys() <= set(LISTS) - spellings.keys():
            if not (pair := lists.get(self._which)):
                self.append(owner, [{self._which: wanted}])
            elif not old:
                self.replace(pair.start, pair.end, self.written(owner, pair, {self._which: wanted}))
            if not (pair and old):
                return self.text
            owner = pair.children[1]

        members = {spellings.get(_key(_name_and_body(one)[0].word), ""): one for one in owner.children}
        heirs = {name: name for name in members if name in wanted and name not in renamed}
        for name in members:
            if (heir := renamed.get(name, "")) in wanted and heir not in heirs.values():
                heirs[name] = heir
        notes: dict[str, list[str]] = {}
        for name, member in members.items():
            if heirs.get(name) != name or old[name] != wanted[name]:
                self._anchors |= {one.event.anchor for one in member.walk() if one.event and not _is_alias(one)}
            if name in renamed and name not in heirs:
                above = self.text[self._comment_start(member) : self.line_start(member.start)]
                notes.setdefault(renamed[name], []).extend([*re.findall("#.*", above), *self.comments(member)])

        gap = "\n" * ("\n\n" in self.text[owner.start : owner.end])
        self.append(owner, [{name: one} for name, one in wanted.items() if name not in heirs.values()], gap)
        for name, member in reversed(members.items()):
            if not (heir := heirs.get(name, "")):
                self._drop(owner, member)
                continue
            comments = notes.get(heir, [])
            if name != heir or old[name] != wanted[heir] or self._is_stale(member):
                comments = [*comments, *self._revise(owner, member, (name, _fields(old[name])), (heir, wanted[heir]))]
            start = self.line_start(member.start)
            indent = re.findall(r"[ \t]*", self.text[start : member.start])[0]
            self.replace(start, start, "".join(f"{indent}{comment}\n" for comment in comments))
        return self.text

    def _comment_start(self, member: Node) -> int:
        """Where the entry's own comment starts. One that opens the file, or is ruled as a heading, is not its own."""
        start = own = self.line_start(member.start)
        while start and re.match(r"[ \t]*#(?!.*[-=*#]{3})", self.text[self.line_start(start - 1) : start]):
            start = self.line_start(start - 1)
        return start or own

    def _drop(self, owner: Node, member: Node) -> None:
        if owner.in_brackets:
            return self.remove(owner, member)
        start, end = self.line_start(member.start), self.line_end(member.end) + 1
        if not re.match(r"[ \t]*[^\s#`]", self.text[end:]):  # else its comment may head the next entry too
            start = self._comment_start(member)
            start -= self.text.endswith("\n\n", 0, start)
        return self.replace(start, end, "")

    def _revise(self, owner: Node, member: Node, was: tuple[str, Entries], now: tuple[str, Any]) -> list[str]:
        """Gives the comments that have lost their place."""
        (label, body), old, new = _name_and_body(member), was[1], _fields(now[1])
        is_long = (
            body and body.is_mapping and (self._which == "reasons" or any(_key(p.word) in old for p in body.children))
        )
        is_short = old.keys() <= {"seeds"} & new.keys()
        grows = not is_long and (new.keys() != {"seeds"} or not old) and new != old
        if (
            not body
            or self._afresh
            or old.get("includes") != new.get("includes")
            or not (is_long or is_short)
            or (grows and owner.in_brackets)
        ):
            comments = [] if owner.in_brackets else self.comments(member)
            end = member.end if owner.in_brackets else self.line_end(member.end)
            self.replace(member.start, end, self.written(owner, member, {now[0]: now[1]}))
            return comments
        rest = len(self.text) - self.line_end(member.end)
        if is_long:
            self._revise_fields(body, old, new)
        elif old:
            self._revise_list(body, "seeds", old["seeds"], new["seeds"])
        if grows:
            start, end, indent = self.text.index(":", label.end) + 1, len(self.text) - rest, f"\n{self.indent(label)}  "
            beside, seeds = re.findall(r"(?s)([ \t]+#[^\n]*|)(.*)", self.text[start:end])[0]
            added = block({key: value for key, value in new.items() if key not in old}).replace("\n", indent)
            seeds = f"{indent}seeds:" + seeds.replace("\n", "\n  ") if old else ""
            self.replace(start, end, f"{beside}{seeds}{indent}{added}")
        if was[0] != now[0]:
            self.replace(label.start, label.end, inline(now[0]))
        return []

    def _revise_fields(self, body: Node, old: Entries, new: Entries) -> None:
        pairs = {_key(pair.word): pair for pair in body.children}
        self.append(body, [{key: new[key]} for key in new if key not in pairs and new[key] != old.get(key)])
        for key, pair in reversed(pairs.items()):
            if old.get(key) == new.get(key) and not self._is_stale(pair):
                continue
            if key not in new:
                self.remove(body, pair)
            elif key in old and key in ("seeds", "exclude", "examples"):
                self._revise_list(pair.children[1], key, old[key], new[key])
            else:
                self.replace(pair.start, pair.end, self.written(body, pair, {pair.word: new[key]}))

    def _revise_list(self, node: Node, key: str, was: Any, now: Any) -> None:
        """Words with their weights, or sentences. New ones come last."""
        old, new = (dict.fromkeys(one, 1.0) if key == "examples" else typed_words(one) for one in (was, now))
        held = _texts(node, key, is_item=False)
        texts = [text for text in dict.fromkeys([*held, *new]) if text in new]
        items = {text: text if new[text] == 1 and not node.is_mapping else {text: new[text]} for text in texts}
        if not node.children:  # a line of words, or an alias
            is_line = (
                key != "examples" and held and "," in node.word and all(inline(one) == one for one in items.values())
            )
            return self.replace(node.start, node.end, ", ".join(texts) if is_line else inline(list(items.values())))
        self.append(node, [items[text] for text in texts if text not in held])
        for member in reversed(node.children):
            own = _texts(member, key)
            if not (kept := [items[text] for text in own if text in new]):
                self.remove(node, member)
            elif any(old.get(text) != new.get(text) for text in own):
                between = ", " if node.in_brackets else "\n" + self.text[self.line_start(member.start) : member.start]
                self.replace(member.start, member.end, between.join(self.written(node, member, one) for one in kept))
        return None

    def _is_stale(self, node: Node) -> bool:
        return any(_is_alias(one) and one.event.anchor in self._anchors for one in node.walk())


def _name_and_body(member: Node) -> tuple[Node, Node | None]:
    """Of `name: body`, of a list's item that is that, holds its name, or is only a name."""
    if not member.event:
        return member.children[0], member.children[1]
    named = [pair.children[1] for key in NAMING_KEYS for pair in member.children if _key(pair.word) == key]
    return (named[0], member) if named else _name_and_body(member.children[0]) if member.children else (member, None)


def _texts(node: Node, key: str, *, is_item: bool = True) -> list[str]:
    if node.event and node.children:
        return [text for child in node.children for text in _texts(child, key)]
    if key == "examples":
        return [" ".join(node.word.split())]
    is_whole = not node.event or (is_item and getattr(node.event, "style", None) in ("'", '"'))
    return list(typed_words([node.word] if is_whole else node.word))


def _is_alias(node: Node) -> bool:
    return isinstance(node.event, yaml.AliasEvent)


def _fields(entry: Any) -> Entries:
    return entry if isinstance(entry, Mapping) else {"seeds": entry}


def _key(typed: str) -> str:
    return " ".join(typed.strip("“”„«» ").casefold().split())
