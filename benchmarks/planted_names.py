"""How many people's names are masked, and how many other capitalised words with them.

    python benchmarks/planted_names.py DATA [--split dev]

Names of planted_names.yaml are planted in real reviews, between two sentences. A name counts as masked only if no
letter of it shows. The other words are those of the reviews as they are, so the real names in them count as mistakes.
"""

import argparse
import gzip
import json
import random
import re
from collections import defaultdict
from html import unescape
from pathlib import Path

import yaml

from aspectra.text.masking import masked_all

_PLANTED = Path(__file__).with_name("planted_names.yaml")
_CODED = ("bank", "lounges", "employer", "laptops", "restaurants")
_SEMEVAL = ("es", "fr", "nl", "tr")
_REVIEWS = 600  # of each source
_CASES = {"as written": str, "lower case": str.lower, "capitals": str.upper}
_WORD = re.compile(r"[^\W\d_]{2,}")


def sources(data: Path) -> dict[tuple[str, str], list[str]]:
    """Texts by their language and source."""
    found = {}
    for name in (*_CODED, "german"):
        with gzip.open(data / "coded" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
            found["de" if name == "german" else "en", name] = [json.loads(line)["text"] for line in file]
    for language in _SEMEVAL:
        sentences = (data / "semeval2016" / f"{language}_restaurants_train.xml").read_text("utf-8")
        found[language, "restaurants"] = [unescape(one) for one in re.findall("<text>(.*?)</text>", sentences)]
    return found


def plant(review: str, frame: str, person: str, draw: random.Random) -> tuple[tuple[str, str, str], str]:
    """The text before the name, the name and the text after it; and the name's form."""
    first, last = person.split()
    form, name = draw.choice([("first name", first), ("full name", person)])
    if "&" in frame:
        form, name = "after a title", last
    before, after = re.split("[@&]", frame)
    place = draw.choice([0, *(end.end() for end in re.finditer(r"[.!?] ", review))])
    return (review[:place] + before, name, f"{after} {review[place:]}"), form


def main(data: Path, split: str) -> None:
    half, draw = slice(split == "test", None, 2), random.Random(0)
    planted = yaml.safe_load(_PLANTED.read_text("utf-8"))
    people = [(region, one) for region, own in planted["names"].items() for one in own.split(", ")[half]]
    names, others = defaultdict(list), defaultdict(list)
    for (language, source), texts in sources(data).items():
        reviews = texts[half][:_REVIEWS]
        for review, hidden in zip(reviews, masked_all(reviews), strict=True):
            for word in _WORD.finditer(review):
                if word[0][0].isupper():
                    is_masked = any(
                        start <= word.start() < end and mark == "[name]" for start, end, mark in hidden.spans
                    )
                    is_inside = bool(re.search(r"[\w,] $", review[max(word.start() - 2, 0) : word.start()]))
                    for key in ("all", f"{language} {source}", *["all, inside a sentence"] * is_inside):
                        others[key].append(is_masked)
        cases = []
        for review in reviews:
            (region, person), frame = draw.choice(people), draw.choice(planted["frames"][language][half])
            [case] = draw.choices(list(_CASES), [80, 15, 5])
            parts, form = plant(review, frame, person, draw)
            keys = ["all", f"case: {case}", f"form: {form}", f"language: {language}", f"from: {region}"]
            cases.append(([*map(_CASES[case], parts)], keys + ["form: opens a sentence"] * frame.startswith("@")))
        for ((before, name, _), keys), hidden in zip(
            cases, masked_all(["".join(parts) for parts, _ in cases]), strict=True
        ):
            left = hidden.part(len(before), len(before) + len(name)).replace("[name]", "")
            for key in keys:
                names[key].append(not re.search(r"\w", left))
    for title, results in (("names masked", names), ("other capitalised words masked", others)):
        print(f"\n| {title} | share | of |\n|---|---|---|")
        for key, own in sorted(results.items()):
            print(f"| {key} | {sum(own) / len(own):.1%} | {len(own):,} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    main(**vars(parser.parse_args()))
