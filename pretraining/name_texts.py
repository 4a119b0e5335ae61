"""What the name tagger learns from: the teaching texts, with people and things planted in them.

A name stands between OPEN and CLOSE. The lists come from Faker, Mimesis and name_lists.yaml.
"""

import gzip
import json
import pkgutil
import random
import re
from collections import Counter
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import faker.providers.person
import yaml

import sources
from aspectra.text.words import without_accents

OPEN, CLOSE = "\x01", "\x02"
WORD = re.compile(r"[^\W\d_]+")
IN_SCRIPT = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ'’ -]{2,}|[А-яЁё -]{2,}")
_HERE = Path(__file__).parent
_HELD_OUT = _HERE.parent / "benchmarks" / "planted_names.yaml"
_SHARES = {"en": 55, "de": 17, "es": 6, "fr": 6, "nl": 4, "it": 3, "pt": 3, "tr": 3, "ru": 3}
_COMMON = 25  # uses in lower case
_RARE = 8  # uses of a listed name in the texts: it may name somebody there, so its sentences are left out
_CHOICE, _PHRASE = re.compile(r"\{([^{}]*)\}"), re.compile(r"<(\w+)>")
_SLOT = re.compile("NAME|FIRST|LAST|THING|FIRM|PLACE|DISH|BRAND|OWNER")
_NOUN_PHRASE = re.compile(r"\b(?:(?:s?he|they|we|I|it)(?= )|him|them|me|us|you|(?:my|our|the|this) \w+)\b", re.I)
_FIRST_WORDS = re.compile(r"^(?:\w{1,3} (?=\w+ ))?\w+")


def read_sentences(teaching: Path) -> dict[str, list[str]]:
    found = {}
    for language in _SHARES:
        own = [*sources.lessons(language), sources.examples(language)]
        found[language] = [text for source in own for text, _ in source.texts]
    for path in sorted(teaching.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            found["en"] += [one for line in file for one in re.split(r"(?<=[.!?]) +", json.loads(line)["text"])]
    return {language: [one for one in dict.fromkeys(own) if 0 < len(one) < 300] for language, own in found.items()}


class Planter:
    """`nouns` is to be given a stock of words of many languages that name nobody."""

    def __init__(self, sentences: dict[str, list[str]]) -> None:
        self._random, self.nouns = random.Random(0), {}
        self._frames = yaml.safe_load((_HERE / "name_frames.yaml").read_text("utf-8"))
        lists = yaml.safe_load((_HERE / "name_lists.yaml").read_text("utf-8"))
        held_out = set(WORD.findall(" ".join(yaml.safe_load(_HELD_OUT.read_text("utf-8"))["names"].values()).lower()))
        uses = Counter(word for own in sentences.values() for text in own for word in WORD.findall(text))
        self.common = {word for word, count in uses.items() if word.islower() and count >= _COMMON}

        def usable(entries: list[str]) -> list[str]:
            own = sorted({one for one in entries if IN_SCRIPT.fullmatch(one) and len(one.split()) <= 3})
            return [one for one in own if held_out.isdisjoint(WORD.findall(one.lower()))]

        listed = {
            place: [[one for one in usable(own) if one.lower() not in self.common] for own in parts]
            for place, parts in _listed_names().items()
        }
        self._listed = {place: parts for place, parts in listed.items() if min(map(len, parts)) >= 30}
        self._written = [[usable(own[part].split()) for part in ("first", "last")] for own in lists["people"].values()]
        everybody = (one for parts in (*self._listed.values(), *self._written) for own in parts for one in own)
        names = held_out | {word for one in everybody for word in WORD.findall(one.lower())}
        somebody = {name.title() for name in names if uses[name] + uses[name.title()] < _RARE} | set(
            self._written[-1][0]
        )
        english = [text for text in sentences["en"] if somebody.isdisjoint(WORD.findall(text)[1:])]
        self._sentences = sentences | {"en": english}
        self.names, self.held_out = names - held_out, held_out
        self.words = [word for word, count in uses.most_common() if word.islower() and count >= 3]
        self._things = {
            language: {
                slot: [one for one in usable(own) if one.lower() not in names]
                for slot, own in _things(language).items()
            }
            for language in _SHARES
        }
        self._endings = {
            language: [
                word[-size:] for text in own[:2000] for word in WORD.findall(text) if len(word) > 6 for size in (2, 4)
            ]
            for language, own in sentences.items()
        }
        self._written_things = {"FIRM": lists["firms"].split(", "), "DISH": lists["dishes"].split(", ")}

    def text(self) -> str:
        """A sentence with people, one with things, or a plain one; often among others, and in any capitals."""
        draw = self._random
        [language] = draw.choices(list(_SHARES), list(_SHARES.values()))
        [kind] = draw.choices(["people", "things", "plain", "anywhere"], [24, 22, 20, 34])
        if kind == "anywhere":  # or the tagger would learn the frames, and not the names
            [slot] = draw.choices(["NAME", "FIRM", "PLACE", "DISH"], [76, 10, 8, 6])
            text, pattern = self._plain(language), draw.choices([_NOUN_PHRASE, _FIRST_WORDS, WORD], [50, 25, 25])[0]
            if places := list(pattern.finditer(text)) or list(WORD.finditer(text)):
                start, end = draw.choice(places).span()
                text = text[:start] + self._slot(slot, language) + text[end:]
        elif kind == "plain":
            text = self._plain(language)
        else:
            text = self._filled(draw.choice(self._frames[language][kind]), language)
            if draw.random() < 0.2:  # it runs on, as hasty writers' sentences do
                text += draw.choice([" ", ", "]) + self._plain(language).lower()
            text += draw.choice([".", ".", ".", "!", "", "", "...", ","])
        if draw.random() < 0.85:
            text = WORD.sub(lambda word: word[0][0].upper() + word[0][1:], text, 1)
        gaps = [" ", " ", " ", "\n", ". "]
        text = (self._plain(language) + draw.choice(gaps) if draw.random() < 0.5 else "") + text
        text += draw.choice(gaps) + self._plain(language) if draw.random() < 0.4 else ""
        return draw.choices([str, str.lower, str.upper, str.title], [79, 13, 5, 3])[0](text)

    def _plain(self, language: str) -> str:
        """Now and then a word gets a capital, or gives way to one that the texts lack."""

        def varied(word: re.Match[str]) -> str:
            chance = self._random.random() * (3 if language == "en" else 1)
            if chance < 0.15 and len(word[0]) > 4:
                noun = self._noun(language)
                return noun.title() if word[0][0].isupper() else noun
            return word[0].title() if chance > 0.97 and chance < 1 else word[0]

        return WORD.sub(varied, self._random.choice(self._sentences[language]))

    def _filled(self, frame: str, language: str) -> str:
        count = 1
        while count:
            frame, count = _CHOICE.subn(lambda choice: self._random.choice(choice[1].split("|")), frame)
            frame, phrases = _PHRASE.subn(lambda key: "{" + self._frames[language][key[1]] + "}", frame)
            count += phrases
        words = [
            self._noun(language) if word.islower() and self._random.random() < 0.06 else word for word in frame.split()
        ]
        return _SLOT.sub(lambda slot: self._slot(slot[0], language), " ".join(words))

    def _slot(self, slot: str, language: str) -> str:
        draw = self._random
        if slot == "THING":
            return self._noun(language).title()
        if slot in ("FIRM", "PLACE", "DISH"):
            chance, source = draw.random(), language if draw.random() < 0.6 else draw.choice(list(_SHARES)[:-1])
            if chance < 0.12:
                thing = self._noun(language)[: draw.randint(3, 6)] + self._noun(language)[-draw.randint(3, 5) :]
            else:
                thing = draw.choice((chance < 0.45 and self._written_things.get(slot)) or self._things[source][slot])
            if slot == "DISH":
                return thing.title() if draw.random() < 0.7 else thing.lower()
            return thing.upper() if slot == "FIRM" and draw.random() < 0.1 else thing[0].upper() + thing[1:]
        first, last = self._person(language)
        if slot in ("OWNER", "BRAND"):
            return first if slot == "OWNER" else last
        forms = [
            first,
            f"{first} {last}",
            last,
            f"{first} {last[0]}",
            f"{first[0]}. {last}",
            f"{first} {self._person(language)[0]} {last}",
        ]
        is_titled = slot == "NAME" and draw.random() < (0.45 if language == "de" else 0.17)
        [name] = (
            draw.choices(forms, [20, 20, 57, 0, 2, 1] if is_titled else [60, 32, 2, 3, 1, 2])
            if slot == "NAME"
            else [first]
        )
        name = name.lower() if draw.random() < 0.04 else without_accents(name) if draw.random() < 0.2 else name
        return (self._filled("<title>", language) + " " if is_titled else "") + OPEN + name + CLOSE

    def _person(self, language: str) -> tuple[str, str]:
        draw, chance = self._random, self._random.random()
        places = [place for place in self._listed if place.startswith(language)]
        if chance < 0.25 and language != "ru":
            parts = draw.choice([*self._written, self._written[0], self._written[-1]])
        else:
            parts = self._listed[draw.choice(places if chance < 0.62 or language == "ru" else list(self._listed))]
        first, last = (draw.choice(own) for own in parts)
        if draw.random() < 0.15:  # names that no list has
            first, last = (
                one[: draw.randint(2, 4)] + draw.choice(own)[-draw.randint(2, 5) :].lower()
                for one, own in zip((first, last), parts, strict=True)
            )
        return first, last

    def _noun(self, language: str) -> str:
        nouns, draw = self.nouns[language == "ru"], self._random
        is_compound = draw.random() < (0.3 if language in ("de", "nl", "tr") else 0.08)
        if draw.random() < (0.05 if language == "en" else 0.25):  # as if inflected
            return draw.choice(nouns) + draw.choice(self._endings[language])
        return draw.choice(nouns) + (draw.choice(["", "s"]) + draw.choice(nouns) if is_compound else "")


def _flat(value: dict | list | str) -> list[str]:
    if isinstance(value, str):
        return [value]
    return [one for part in (value.values() if isinstance(value, dict) else value) for one in _flat(part)]


def _mimesis(locale: str, name: str) -> dict:
    return json.loads((files("mimesis") / "datasets" / locale / f"{name}.json").read_text("utf-8"))


def _listed_names() -> dict[str, list[list[str]]]:
    """First names and surnames, by locale."""
    found = {}
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        lists = vars(import_module(f"faker.providers.person.{module.name}").Provider)
        found[module.name] = [
            [
                one
                for key, own in lists.items()
                if part in key and isinstance(own, tuple | list | dict)
                for one in own
                if isinstance(one, str)
            ]
            for part in ("first_", "last_")
        ]
    for locale in (*_SHARES, "pl", "cs", "hu", "sv", "da", "no", "fi", "hr", "et", "uk"):
        person = _mimesis(locale, "person")
        found[locale + "-mimesis"] = [_flat(person["names"]), _flat(person["surnames"])]
    return found


def _things(language: str) -> dict[str, list[str]]:
    address, finance = _mimesis(language, "address"), _mimesis(language, "finance")
    return {
        "PLACE": address["city"] + 3 * (address["country"]["name"] + address["state"]["name"]),
        "FIRM": finance["company"]["name"] + finance["banks"],
        "DISH": _flat(_mimesis(language, "food")),
    }
