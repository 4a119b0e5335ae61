"""Hides e-mail addresses and card, phone and account numbers in text that will be shown to others.

Numbers are known by their shape. A check digit or a country's numbering plan would let through a card number with
one slip in it, and every phone number written without its country.
"""

import re
from dataclasses import dataclass

import polars as pl

ADDRESS, NUMBER = "[e-mail]", "[number]"
_LEAST_DIGITS = 7  # the shortest local phone numbers
_LEAST_ANNOUNCED = 3  # digits after a word such as "PIN"

_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\u9fff]"  # not of a script without spaces, where a word has no visible start
_IN_NAME = rf"(?:{_LETTER}|[.+%'-])"
_AT = r"(?:[@＠]|&(?:amp;)?#(?:0?64|x40);|%40| ?[(\[]at[)\]] ?)"
_SIGN = r"[@＠]|%40|#(?:0?64|x40)|[(\[]at[)\]]"  # what any of those holds
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?)"
_ADDRESS = re.compile(
    rf"(?<!{_LETTER}){_LETTER}{_IN_NAME}{{0,63}}{_AT}(?:(?:{_LETTER}|-){{1,63}}{_DOT}){{1,8}}(?:(?!\d){_LETTER}){{2,24}}",
    re.IGNORECASE,
)
_AT_SIGN, _DIGIT = re.compile(_SIGN, re.IGNORECASE), re.compile(r"\d")  # far quicker to rule out

_SPACE = r"(?:[^\S\r\n]|[\u200b-\u200f\u2060]|&nbsp;)"
_DASH = r"[-\u2010-\u2015\u2212\uff0d]"
_BETWEEN = rf"(?:\)?{_SPACE}{{0,2}}(?:{_DASH}|[/_])?{_SPACE}{{0,2}}\(?|\)?\.)"
_DIGITS = re.compile(rf"(?:(?<![A-Za-z])[A-Za-z]{{1,4}}|\(?\+ ?\(?|\()?\d++(?:{_BETWEEN}\d++)*+")
_WITH_DIGIT = r"(?=[a-z]{0,3}\d)"
_IBAN = re.compile(
    rf"(?<![a-z\d])[a-z]{{2}}\d\d[ -]?[a-z\d]{{4}}(?:[ -]?{_WITH_DIGIT}[a-z\d]{{4}}){{2,7}}"
    rf"(?:[ -]?{_WITH_DIGIT}[a-z\d]{{1,3}})?(?![a-z\d])",
    re.IGNORECASE,
)
_ANNOUNCED = re.compile(
    r"\b(?:(?:account|acct?|a/c|card|member(?:ship)?|customer|policy|phone)\.? ?(?:number|no\b|nr\b|#|id\b|ending)"
    r"|sort code|pin\b|cv[vc]\b)(?:[ .:#]|is\b|was\b|in\b|with\b|code\b){0,8}"
    rf"(?P<number>(?=(?:[a-z-]{{0,4}}\d){{{_LEAST_ANNOUNCED}}})[a-z\d]++(?:-[a-z]{{0,4}}\d[a-z\d]*+)*+)",
    re.IGNORECASE,
)

_DAY, _YEAR, _MONEY = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d", "[$€£¥₹₩₽₺]"
_ALONE = r"(?<!\d{3}[ )/-])(?<!\d{3}\) )"  # after an area code, "10-11-12" is the rest of a phone number
_HARMLESS = re.compile(
    r"(?=\d)(?<!\d)(?<!\d\.)(?:"
    rf"(?<!\d-){_YEAR}(?P<a>[./-]){_DAY}(?P=a){_DAY}(?!(?P=a)\d)"
    rf"|{_DAY}(?P<b>[./-]){_DAY}(?P=b){_YEAR}(?!(?P=b)\d)"
    rf"|{_ALONE}(?:(?<!\d-){_DAY}(?P<c>[./-]){_DAY}(?P=c)\d\d(?!(?P=c)\d)|\d{{1,3}}/(?:5|10|100)|\d{{1,6}}\.\d\d?)"
    r"|[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
    rf"|(?<={_MONEY})\d{{1,9}}(?:[ .]\d{{3}}){{0,3}}|\d{{1,9}}(?:[ .]\d{{3}}){{0,3}}(?= ?{_MONEY}(?! ?\d))"
    r")(?!\.?\d)"
)
_QUANTITY = re.compile(
    rf"\(?(?:{_YEAR}(?:{_BETWEEN}{_YEAR}){{1,2}}"  # 2019-2020
    rf"|\d{{1,4}}0 ?(?:{_DASH}|/) ?\d{{1,3}}[03]0"  # 500-1000, 0900-1730
    r"|[1-9]\d{0,2}(?P<mark>[ .]?)\d{3}(?P=mark)000(?<!\d{8}))"  # 1 500 000
)
# With fewer digits than the shortest number, a text needs an address's "at" or the three digits of an announced one.
_SUSPECT = rf"(?i){_SIGN}|\d\S{{0,5}}\d\S{{0,5}}\d"


@dataclass(frozen=True)
class Masked:
    text: str
    spans: tuple[tuple[int, int, str], ...]  # start and end in the original, in order, and what stands there now

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the original is in `text`. One that cuts into something hidden takes in its whole mark."""
        new_start, new_end = start, end
        for first, last, mark in self.spans:
            growth = len(mark) - (last - first)
            if first < start:
                new_start += growth if last <= start else first - start
            if first < end:
                new_end += growth if last <= end else first + len(mark) - end
        return new_start, max(new_start, new_end)

    def part(self, start: int, end: int) -> str:
        """A span of the original, masked. Masking the span alone would miss a number that it holds only half of."""
        return self.text[slice(*self.place(start, end))]


def masked(text: str) -> Masked:
    """The text as it may be shown, and what was hidden where."""
    spans: list[tuple[int, int, str]] = []
    for start, end, mark in sorted(_private(text), key=lambda span: (span[0], -span[1])):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), spans[-1][2])
        else:
            spans.append((start, end, mark))
    pieces, done = [], 0
    for start, end, mark in spans:
        pieces += [text[done:start], mark]
        done = end
    return Masked("".join(pieces) + text[done:], tuple(spans))


def mask(text: str) -> str:
    return masked(text).text


def mask_column(texts: pl.Series) -> pl.Series:
    """`mask` for each text. Python sees only the distinct ones that could hold something."""
    suspects = texts.filter((texts.str.count_matches(r"\d") >= _LEAST_DIGITS) | texts.str.contains(_SUSPECT)).unique()
    return texts.replace(suspects, pl.Series(map(mask, suspects), dtype=pl.String))


def _private(text: str) -> list[tuple[int, int, str]]:
    found = [(*match.span(), ADDRESS) for match in _ADDRESS.finditer(text)] if _AT_SIGN.search(text) else []
    if (digits := len(_DIGIT.findall(text))) >= _LEAST_ANNOUNCED:
        found += [(*match.span("number"), NUMBER) for match in _ANNOUNCED.finditer(text)]
    if digits < _LEAST_DIGITS:
        return found
    found += [(*match.span(), NUMBER) for match in _IBAN.finditer(text) if _count_digits(match[0]) >= _LEAST_DIGITS]
    for match in _DIGITS.finditer(_HARMLESS.sub(lambda harmless: "\0" * len(harmless[0]), text)):
        if _count_digits(match[0]) >= _LEAST_DIGITS and not _QUANTITY.fullmatch(match[0]):
            opens_bracket = match[0].startswith("(") and match[0].count("(") > match[0].count(")")
            found.append((match.start() + opens_bracket, match.end(), NUMBER))
    return found


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
