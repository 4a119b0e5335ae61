"""Requests and leavers on the lessons that the readers were not taught. Both text and labels are model-written."""

import sys
from pathlib import Path

import aspectra
from aspectra.base.tables import INTENTS
from scoring import print_row

sys.path.append(str(Path(__file__).parents[1] / "pretraining"))
import sources


def main() -> None:
    print_row("model", "intent", "labelled", "found", "right")
    for label, options in (("large", {}), ("small", {"reader": "small"}), ("fast", {"engine": "fast"})):
        pairs = []
        for source in sources.lessons("en-held-out"):
            texts = [text for text, _ in source.texts]
            mentions = aspectra.fit(texts, source.aspects, **options).analyze(texts).mentions
            for row, (_, opinions) in enumerate(source.texts):
                own, labelled = mentions.filter(row=row), {one.intent for one in opinions}
                pairs.append(
                    ({*own["intent"], *own["leaving"]}, labelled | ({"leaving"} if "left" in labelled else set()))
                )
        for intent in (*INTENTS, "left"):
            marks = [(intent in labelled, intent in said) for said, labelled in pairs]
            print_row(label, intent, *map(sum, zip(*marks, strict=True)), sum(map(all, marks)))


if __name__ == "__main__":
    main()
