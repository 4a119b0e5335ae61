"""The words that the topic models read: those of a word2vec table, without function words and punctuation."""

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.detection.paper_students import UNKNOWN, word_ids
from aspectra.components.detection.seeds import Seeds
from aspectra.text.lexicon import function_words
from aspectra.text.segments import Segments, segment_texts


def content_ids(segments: Segments, stems: list[str]) -> Indices:
    """(words,): UNKNOWN for each word that is left out."""
    is_content = segments.words.is_word & ~segments.words.among(function_words(segments.language))
    return np.where(is_content, word_ids(segments, stems), UNKNOWN)


def seed_shares(seeds: Seeds, stems: list[str], language: str, *, weighted: bool) -> Floats:
    """(classes, stems + 1): each class's seeds, in shares that add up to one."""
    lines = segment_texts(seeds.texts, language, "line")
    seed = lines.row[lines.of_word]
    shares = np.zeros((len(seeds.names), len(stems) + 1), np.float32)
    np.add.at(shares, (seeds.aspect[seed], word_ids(lines, stems)), seeds.weight[seed] if weighted else 1)
    shares[:, UNKNOWN] = 0
    return shares / shares.sum(axis=1, keepdims=True).clip(min=1e-9)
