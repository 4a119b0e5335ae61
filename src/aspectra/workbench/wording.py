"""Puts the library's messages, which name flags and commands, in the words of the page."""

import re
from pathlib import Path

from aspectra.teachers.server import KEY_VARIABLE

_FLAG = re.compile(r"(?<![\w'“])--([a-z][a-z-]*)")
_COMMAND = re.compile(r"`aspectra |\bASPECTRA_[A-Z_]+|(?<!\S)-o\b")
_ASIDE = re.compile(r" \([^()]*\)|, or (?:(?!\. |\.$).)*")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z`-])")
_OPENING = re.compile(r"(?:^|(?<=[.?!] ))(?:the|your|an?|in|there|this|at|each) ")  # never the name of a file
_FIELDS = {
    "text": "the role “Review text”",
    "pros": "“Pros”",
    "cons": "“Cons”",
    "rating": "the role “Rating”",
    "date": "the role “Date”",
    "by": "the role “Group to compare”",
    "id": "the role “ID”",
    "weight": "the role “Weight”",
    "rating-scale": "“Rating scale”",
    "date-order": "“Dates”",
    "encoding": "the encoding",
    "replace-bad-bytes": "“Replace broken characters”",
    "sheet": "“Sheet”",
    "language": "“Language”",
    "split": "“Split reviews into”",
    "format": "the format",
    "aspects": "“Open an aspects file”",
    "labels": "your corrections",
    "checks": "your labels under Accuracy",
    "where": "“Only rows where”",
    "since": "“From”",
    "until": "“To”",
    "title": "“Title”",
    "teacher": "the teacher's address",
    "teacher-model": "the teacher's model",
    "teacher-budget": "the number of reviews to send",
}


def in_page_words(message: str, folder: Path) -> str:
    """The first sentence says what is wrong, and stays. Advice that the page cannot follow is left out."""
    message = re.sub(re.escape(str(folder)) + r"[/\\](?:reviews[/\\])?", "", message).removeprefix("Aspects: ")
    message = message.replace(KEY_VARIABLE, "the teacher's “Key”")
    first, *others = _SENTENCE_END.split(_ASIDE.sub(lambda aside: aside[0] * _can_be_followed(aside[0]), message))
    message = " ".join([first, *filter(_can_be_followed, others)])
    message = _FLAG.sub(lambda flag: _FIELDS.get(flag[1], f"the {flag[1].replace('-', ' ')}"), message)
    return _OPENING.sub(lambda word: word[0].capitalize(), message)


def _can_be_followed(advice: str) -> bool:
    return not _COMMAND.search(advice) and set(_FLAG.findall(advice)) <= _FIELDS.keys()
