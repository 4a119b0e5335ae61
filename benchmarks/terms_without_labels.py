"""Exact-span F1 of the terms that `analyze` finds without labels, on SemEval-2014 laptops and SemEval-2016 restaurants.

    python benchmarks/terms_without_labels.py DATA [--split train]

Each model is fitted on the train split's text, without its labels, with JASen's keywords as seeds.
"""

import argparse
from pathlib import Path

import polars as pl

import aspectra
from aspectra.base.aspects import read_aspects
from aspectra.components.detection.seeds import Seeds
from aspectra.components.terms.spans import read_examples, score
from aspectra.text.segments import segment_texts
from labelled import jasen

SETS = {  # JASen's domain, training file, test file
    "laptops": ("laptop", "semeval2014/Laptop_Train_v2.xml", "semeval2014/Laptops_Test_Gold.xml"),
    "restaurants": ("restaurant", "semeval2016/en_restaurants_train.xml", "semeval2016/en_restaurants_test.xml"),
}


def seed_occurrences(texts: list[str], aspects: dict[str, list[str]]) -> pl.DataFrame:
    """The baseline: every occurrence of a seed, matched by stem, is a term."""
    segments = segment_texts(texts)
    hits = Seeds(read_aspects(aspects), "en").find(segments)
    return segments.locate(hits.segment, segments.words.start[hits.first], segments.words.end[hits.last - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["train", "test"], default="test", help="choose settings on train")
    arguments = parser.parse_args()

    print("| set | method | precision | recall | F1 |\n|---|---|---|---|---|")
    for name, (domain, train_file, test_file) in SETS.items():
        aspects = {one.name: [seed.text for seed in one.seeds] for one in jasen(arguments.data, domain).aspects}
        train = read_examples(arguments.data / train_file)
        scored = train if arguments.split == "train" else read_examples(arguments.data / test_file)
        texts = [example.text for example in scored]

        found = {"every seed occurrence": seed_occurrences(texts, aspects)}
        for engine in ("encoder", "fast"):
            model = aspectra.fit([example.text for example in train], aspects, engine=engine)
            found[f"{engine} engine"] = model.analyze(texts).terms
        for method, terms in found.items():
            result = score(scored, terms.select("row", "start", "end").iter_rows())
            figures = " | ".join(f"{100 * figure:.1f}" for figure in (result.precision, result.recall, result.f1))
            print(f"| {name} | {method} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
