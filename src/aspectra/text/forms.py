"""A form within one cell: headings such as "Pros:", a site's questions and notices, and checklists."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from aspectra.text.lexicon import lexicon
from aspectra.text.mail import Span

_LAST_SENTENCE = re.compile(r"(?:^|(?<=[.!?\n]))\s*((?:[^.!?\n]|\.(?=\w)){20,200}[.!]?)\Z")
_TITLE = re.compile(r"^ *[-=~]{2,3} ?[{\[(]?[^\n]{1,40}?[}\])]? ?[-=~]{2,3} *$", re.MULTILINE)
_GAP = re.compile(r" {0,3}\n\s*")
_LONGEST = 300  # characters of a heading, or of an answer's last sentence


class Section(NamedTuple):
    start: int
    answer: int  # where the writer's own words begin
    sign: int


def heading_sign(heading: str, phrases: Mapping[str, str] | None = None) -> int:
    """1 if it asks for praise, -1 for faults, and 0 for both or neither."""
    phrases = phrases or lexicon("en").boilerplate
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:_LONGEST]).lower()))
    return bool(re.search(phrases["asks_for_praise"], words)) - bool(re.search(phrases["asks_for_faults"], words))


class FormRules:
    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._phrases, named = phrases, rf"(?i:(?:the )?(?:{phrases['pros']}|{phrases['cons']}))"
        lone, unticked, notices = r"(?i:\bpro|\bcon(?:tra)?)", phrases["unticked"], phrases["form_notices"]
        # True of every text in which these rules find something.
        self.cues = rf"(?m)(?:{named}|(?i:pro|con(?:tra)?))[ *]*(?:[:：-]|$)|[?:] *\n+ *\S|{unticked}|{notices}"
        # A name with a colon may follow a sentence. A question takes a line, and any other label ends a section.
        self._heading = re.compile(
            rf"(?:^|(?<=[.,;!] )|(?<=[.,;!]))[ *#]*(?P<name>{named}|{lone})[ *]*[:：]"
            rf"|^[ *#]*(?P<alone>{named})[ *]*(?:-(?= )|-?$)"
            r"|^ *(?P<line>\w[^\n.!?:]{5,200}[?:]) *$"
            rf"|^ *(?:\w+(?: \w+){{0,2}}:|(?i:{phrases['closes_headings']})\b)",
            re.MULTILINE,
        )
        self._notice = re.compile(notices)
        self._item = re.compile(rf"^[ *•-]*(?:(?P<ticked>{phrases['ticked']})|{unticked}).*", re.MULTILINE)

    def sections(self, text: str) -> list[Section]:
        """In order. None, unless some heading asks for praise or for faults."""
        found = []
        for match in self._heading.finditer(text):
            sign = heading_sign(match["name"] or match["alone"] or match["line"] or "", self._phrases)
            is_printed = sign or re.search(r"(?i)\byour?\b.*\?", match["line"] or "")
            found.append(Section(match.start(), match.end() if is_printed else match.start(), sign))
        end = len(text.rstrip())
        if not any(section.sign and section.answer < end for section in found):
            return []
        # A new paragraph ends a section too, unless it is the answer or goes on with a list. CRLF counts twice here.
        gaps, answers = list(_GAP.finditer(text, 0, end)), {section.answer for section in found}
        shortest = min((gap[0].count("\n") for gap in gaps), default=0)
        for gap in gaps:
            if gap[0].count("\n") > shortest and text[gap.end()].isalpha() and answers.isdisjoint(range(*gap.span())):
                found.append(Section(gap.start(), gap.start(), 0))
        return sorted(found)

    def printed(self, text: str, sections: list[Section]) -> Iterator[Span]:
        """What the form says itself: headings, a sentence that ends several answers, and lines that are not ticked."""
        yield from (notice.span() for notice in self._notice.finditer(text))
        endings, ends = [], [*(section.start for section in sections[1:]), len(text)]
        for section, following in zip(sections, ends, strict=False):
            yield section.start, section.answer
            end = section.answer + len(text[section.answer : following].rstrip())
            if last := _LAST_SENTENCE.search(text, max(section.answer, end - _LONGEST), end):
                endings.append(last)
        counts = Counter(last[1] for last in endings)
        yield from (last.span(1) for last in endings if counts[last[1]] > 1)
        items = list(self._item.finditer(text))
        if len({bool(item["ticked"]) for item in items}) == 2:  # boxes that are all empty are bullets
            yield from (item.span("ticked") if item["ticked"] else item.span() for item in items)
            yield from (title.span() for title in _TITLE.finditer(text))
