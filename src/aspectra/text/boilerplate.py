"""Blanks the text in a cell that is not the customer's: quoted mail, replies, placeholders and second versions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from aspectra.text.cleaning import CleanText
from aspectra.text.forms import FormRules
from aspectra.text.lexicon import Lexicon
from aspectra.text.mail import MailRules, Span
from aspectra.text.tokens import slices


def own_words(source: CleanText, lexicon: Lexicon) -> CleanText:
    """The same text with line breaks for all that is not the customer's, so that no offset moves."""
    starts = source.cleaned_places(source.cell_starts)
    texts = slices(source.text, starts, np.append(starts, len(source.text))[1:])
    cells, (site, mail, form) = pl.Series(texts, dtype=pl.String), _rules(lexicon)
    cues = site.placeholder, mail.cues, site.cues, form.cues if form else r"\b\B"
    is_placeholder, is_mail, is_marked, is_form = (cells.str.contains(pattern).to_numpy() for pattern in cues)
    headings = []
    for cell in np.flatnonzero(is_placeholder | is_mail | is_marked | is_form).tolist():
        text = texts[cell]
        if is_placeholder[cell]:
            text = "\n" * len(text)
        if is_marked[cell]:
            text = _blanked(text, site.additions(text))
        if is_mail[cell]:
            text = _blanked(text, mail.not_the_writers(text))
        if form and is_form[cell]:
            sections = form.sections(text)
            headings += [(starts[cell] + section.start, section.sign) for section in sections]
            headings += [(starts[cell] + len(text), 0)] * bool(sections)
            text = _blanked(text, form.printed(text, sections))
        texts[cell] = text
    return replace(source, text="".join(texts), headings=tuple(headings))


class _SiteRules:
    def __init__(self, lexicon: Lexicon) -> None:
        phrases = lexicon.boilerplate
        self.placeholder = rf"(?i)^\s*{phrases['placeholders']}[\s.!。]*$"
        # True of every text in which `additions` finds something.
        self.cues = rf"{phrases['notice_cues']}|{phrases['reply_cues']}|(?i:{phrases['agent']}(?: \(|:))"
        self._notice = re.compile(phrases["notices"], re.MULTILINE)
        self._reply = re.compile(
            rf"(?:^|(?<=[.!?] )|(?<=  )) *[(\[]?{phrases['reply_title']}[)\]]?"
            rf"(?:[ ,(-]*{phrases['reply_age']}\)?:?|:| *$)\s*",
            re.MULTILINE,
        )
        # "Seller response: slow" is the customer's opinion. A firm speaks to her, or of itself.
        self._reply_words = re.compile(rf"\b{phrases['reply_words']}\b", re.IGNORECASE)
        self._turn = re.compile(
            rf"^ *(?:[(\[][\d:./ APM-]{{4,25}}[)\]] *)?(?:(?P<agent>{phrases['agent']})|{phrases['customer']})"
            r"(?: \([^)\n]{1,40}\))?:",
            re.I | re.M,
        )
        translated = "|".join(pattern for name, pattern in phrases.items() if name.startswith("translated_"))
        own = phrases.get(f"translated_{lexicon.language}", "(?!)")
        self._translation = re.compile(rf"[(（](?:(?P<own>{own})|{translated})[)）]")
        self._original = re.compile(rf"[(（]{phrases['original_version']}[)）]")

    def additions(self, text: str) -> Iterator[Span]:
        yield from (notice.span() for notice in self._notice.finditer(text))
        yield from self._second_version(text)
        for reply in self._reply.finditer(text):
            if self._reply_words.search(text, reply.end(), reply.end() + 80):
                yield reply.start(), len(text)
                break
        turns = list(self._turn.finditer(text))
        if len({bool(turn["agent"]) for turn in turns}) == 2:
            for turn, end in zip(turns, [*(turn.start() for turn in turns[1:]), len(text)], strict=True):
                yield turn.start(), end if turn["agent"] else turn.end()

    def _second_version(self, text: str) -> Iterator[Span]:
        """The translation is read if it is into the lexicon's language, and else the original."""
        if not (marker := self._translation.search(text)):
            return
        yield marker.span()
        if original := self._original.search(text, marker.end()):
            yield original.span()
            versions = (marker.end(), original.start()), (original.end(), len(text))
        else:
            versions = (marker.end(), len(text)), (0, marker.start())
        if all(text[start:end].strip() for start, end in versions):
            yield versions[bool(marker["own"])]


@lru_cache(maxsize=16)
def _rules(lexicon: Lexicon) -> tuple[_SiteRules, MailRules, FormRules | None]:
    """The lexicons of formats 1 and 2 know no forms."""
    return (
        _SiteRules(lexicon),
        MailRules(lexicon.boilerplate),
        FormRules(lexicon.boilerplate) if "ticked" in lexicon.boilerplate else None,
    )


def _blanked(text: str, spans: Iterator[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], "\n" * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]
