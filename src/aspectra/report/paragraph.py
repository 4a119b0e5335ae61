"""The first slide's paragraph, worded by a language model that may write no number itself."""

import re
from string import ascii_lowercase
from typing import Any

from aspectra.report.findings import headline_changes
from aspectra.report.front import trend_words
from aspectra.report.sentences import describe
from aspectra.report.statistics.summary import Summary
from aspectra.report.wording import capital, counted, percent, quoted, spaced
from aspectra.teachers.questions import STRING, LanguageModel, Question, strict_object
from aspectra.text.masking import mask_all

_TASK = """\
`phrases` holds the findings of an analysis of customer reviews. Write two or three plain English sentences, of under \
50 words in all, that tell a manager what matters most. Where a phrase belongs, write its key in braces, as in \
{problem_a}: a program puts the whole phrase there. Write no number, share or amount yourself, not even in words, and \
claim no cause. The form of the reply is {"paragraph": "..."}."""
_KEY = re.compile(r"\{(\w+)\}")
_AMOUNT = re.compile(
    r"[\d%{}]|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|"
    r"eigh|nine)ty|(dozen|hundred|thousand|million|third|quarter|fifth|tenth)s?|half|halved|twice|(doubl|tripl)\w+|"
    r"per ?cent|majority)\b",
    re.IGNORECASE,
)
_LONGEST = 700  # characters, with the phrases in


def written_paragraph(teacher: LanguageModel, summary: Summary) -> str:
    """Empty if it gives none that keeps to the rules."""
    if not (phrases := _phrases(summary)):
        return ""

    def filled(text: str) -> str:
        return _KEY.sub(lambda key: phrases[key[1]], text)

    def read(reply: Any) -> str:
        text = " ".join(reply["paragraph"].split())
        own = _KEY.sub("", text)
        if own == text or _AMOUNT.search(own) or any(map(str.isnumeric, own)) or len(filled(text)) > _LONGEST:
            raise ValueError
        return text

    material = {"phrases": dict(zip(phrases, mask_all(list(phrases.values())), strict=True))}
    schema, identity = strict_object(paragraph=STRING), ["paragraph", material]
    question = Question(task=_TASK, material=material, schema=schema, read=read, identity=identity, texts=len(phrases))
    (text,) = teacher.ask([question], "Asking the teacher")
    return capital(filled(text or ""))


def _phrases(summary: Summary) -> dict[str, str]:
    """Each names what its figures are of, so that none can be put beside the wrong thing."""
    aspects, problems, changes = [], [], []
    for row in (summary.row_of(group.aspect) for group in summary.problem_groups[:3] if group.aspect):
        aspects.append(f"complaints about {spaced(row['aspect'])} ({percent(row['complaint_share'])} of reviews)")
    for one in summary.top_problems:
        direction, figures = trend_words(summary.trend(one.subject))
        facts = counted(one.count, "review"), one.share.checked_by and "checked", figures and direction
        problems.append(f"{quoted(one.name)} ({', '.join(filter(None, facts))})")
    for finding in (describe(change, summary) for change in headline_changes(summary)[:2]):
        changes.append(f"{finding.headline[0].lower()}{finding.headline[1:]} ({finding.detail.removesuffix('.')})")
    kinds = {"aspect": aspects, "problem": problems, "change": changes}
    return {f"{kind}_{ascii_lowercase[at]}": one for kind, own in kinds.items() for at, one in enumerate(own)}
