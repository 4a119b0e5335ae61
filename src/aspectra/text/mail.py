"""The parts of an e-mail that its writer did not write for the occasion: quoted mail and signatures.

Parsers of replies assume that their text is mail, and drop all that follows a dash or a "Thanks,". These rules also
meet reviews, where ">" is a bullet and "From:" an airport, so each asks for evidence that only mail has.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

Span = tuple[int, int]

_OPENING = r"(?:^|(?<=[.!?] )|(?<=  ))"  # some exports put a whole mail on one line
_QUOTED_LINE = re.compile(r"^ *>.*", re.MULTILINE)
_STARTS_QUOTED = re.compile(r" *\n\s*>")
_LINE, _WORD = re.compile(r"[^\n]+"), re.compile(r"[^\W\d_]+")
_CONTACT = re.compile(r"(?<!\S)\S*(?:@|www\.|://|\.com\b)\S*")
_LEAST_BEFORE_FORWARD = 3  # words: with fewer, as in "FYI", the forwarded mail is the message
_MOST_SIGNATURE_LINES, _MOST_SIGNATURE_WORDS = 10, 10
_MOST_HEADERS = 5


class MailRules:
    def __init__(self, phrases: Mapping[str, str]) -> None:
        """`phrases` are a lexicon's boilerplate."""
        wrote, subject, original, forwarded = (phrases[name] for name in ("wrote", "subject", "original", "forwarded"))
        formal, casual, device = phrases["formal"], phrases["casual"], phrases["device"]
        dated = rf"\b{phrases['dated']} (?=[^\n]{{0,20}}\d)"
        # True of every text in which `not_the_writers` finds something. It is for polars, which tests a batch at once.
        self.cues = (
            rf"(?im){wrote}[^\n]*[:：]|@[^\n]*> ?:|{subject}\*? ?[:：]|{original}|{forwarded}|{formal}|{device}"
            rf"|^ *(?:{casual}|--)[ ,.!]*$|{phrases['confidential']}|{phrases['intended']}"
        )
        self._attribution = re.compile(
            rf"(?:{dated}(?:(?!{dated}).){{6,160}}?{wrote}[^:\n]{{0,120}}?\n{{0,3}} ?[:：]"
            r"|^[^\n]{0,50}\d:\d\d[^\n]{0,80}@[^\n]{1,60}>[^\n]{0,20}[:：] *$)",
            re.MULTILINE | re.DOTALL,
        )
        self._headers = re.compile(
            rf"(?:[-_]{{3}}\s{{1,9}})?(?<!\w)\*?{phrases['from']} ?[:：](?>.{{1,200}}?\b{phrases['sent']} ?[:：])"
            rf".{{1,500}}?\b{subject} ?[:：]\*?",
            re.DOTALL,
        )
        self._rule = re.compile(
            rf"[-_]{{2,3}} ?(?:{original}|(?P<forward>{forwarded})) ?[-_]{{2,3}}|(?P<begin>begin forwarded message:)",
            re.I,
        )
        self._form_field = re.compile(rf"^ *{phrases['form_field']} ?:", re.I | re.M)
        self._sent_from = re.compile(rf"{_OPENING} *{device}(?P<rest>(?: [\w<>:/.-]+){{0,5}})[. ]*$", re.I | re.M)
        self._sent_from_anywhere = re.compile(rf"{device}.*", re.I)
        self._closing = re.compile(
            rf"{_OPENING} *(?P<formal>{formal})(?:[,.!]|(?= *$))"
            rf"|^ *(?:{casual}|(?P<dashes>--))(?:(?P<comma>,)|[.!]*) *$",
            re.I | re.M,
        )
        self._disclaimer = re.compile(
            rf"(?:^|(?<=[.!?] ))(?:[\w ]{{5,30}}: *)?{phrases['this_mail']}\b[^.]{{0,120}}?"
            rf"(?:\b{phrases['is']}\b[^.]{{0,30}}?{phrases['confidential']}|{phrases['intended']})",
            re.I | re.M,
        )
        self._in_titles = re.compile(phrases["in_titles"])

    def not_the_writers(self, text: str) -> Iterator[Span]:
        """Spans of one cleaned cell. They may overlap."""
        end = len(text)
        for start, stop, least in sorted(self._quote_headers(text)):
            yield start, stop
            if _STARTS_QUOTED.match(text, stop):  # the writer may answer between the quoted lines, or below them
                yield from (line.span() for line in _QUOTED_LINE.finditer(text, stop))
                break
            if len(_WORD.findall(text, 0, start)) >= least:
                end = start
                break
            text = "\n" * stop + text[stop:]  # the cell opens with its own headers
        if disclaimer := self._disclaimer.search(text, 0, end):
            end = disclaimer.start() or end
        yield end, len(text)
        for device in self._sent_from.finditer(text, 0, end):
            if self._is_name(device["rest"], lower_case=2):
                yield device.span()
        yield from self._signatures(text[:end])

    def _quote_headers(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Of the first few of each kind: start, end, and the words that must precede it for the rest to be a quote."""
        for rule in islice(self._rule.finditer(text), _MOST_HEADERS):
            yield *rule.span(), _LEAST_BEFORE_FORWARD if rule["forward"] or rule["begin"] else 1
        for headers in islice(self._headers.finditer(text), _MOST_HEADERS):
            if not self._form_field.search(text, headers.end(), headers.end() + 500):
                yield *headers.span(), 1
        for line in islice(self._attribution.finditer(text), _MOST_HEADERS):
            # "On 3 May your agent wrote:" is the writer's own story.
            following = text[line.end() : line.end() + 10].lstrip(" ")
            is_stamped = re.search(r"\d:\d\d", line[0]) and following.startswith("\n")
            if is_stamped or "@" in line[0] or following.lstrip().startswith(">"):
                yield *line.span(), 1

    def _signatures(self, text: str) -> Iterator[Span]:
        """A closing, and the names, titles and addresses below it, as far as the next line of prose."""
        first_word = _WORD.search(text)
        for closing in self._closing.finditer(text, first_word.end() if first_word else len(text)):
            is_sure = bool(closing["formal"] or closing["dashes"] or closing["comma"])
            ends: list[int] = []
            for line in islice(_LINE.finditer(text, closing.end(), closing.end() + 1000), _MOST_SIGNATURE_LINES):
                if not self._is_name(self._sent_from_anywhere.sub("", line[0]), lower_case=int(is_sure and not ends)):
                    break
                if line[0].strip():
                    ends.append(line.end())
            if len(ends) > 1 or (is_sure and (ends or not text[closing.end() : closing.end() + 1].strip())):
                yield closing.start(), max(ends, default=closing.end())

    def _is_name(self, line: str, lower_case: int) -> bool:
        """Could be a name, a job title or an address. A line of up to `lower_case` words needs no capitals."""
        words = _WORD.findall(_CONTACT.sub("", line))
        is_titled = all(word[0].isupper() or self._in_titles.fullmatch(word) for word in words)
        is_shouted = len(words) > 2 and all(map(str.isupper, words))
        return len(words) <= lower_case or (is_titled and not is_shouted and len(words) <= _MOST_SIGNATURE_WORDS)
