"""Writes an entry for each reason that recurs in a sample."""

from dataclasses import replace

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.base.reasons import MAX_REASONS, Reason, read_reasons, statement_key
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.drafting.finding import find_groups, recurring
from aspectra.components.reasons.drafting.meaning import Meaning
from aspectra.components.reasons.drafting.naming import name_groups, typical_members
from aspectra.components.reasons.drafting.stored import COMPLAINT, KINDS, PRAISE, Told
from aspectra.components.reasons.drafting.vague import VagueWords
from aspectra.components.reasons.embedders import NetworkEmbedder
from aspectra.components.sentiment.component import Sentiment
from aspectra.text.masking import mask_all
from aspectra.text.segments import Segments


def draft_reasons(sample: Batch, embedder: NetworkEmbedder) -> tuple[Reason, ...]:
    def judge(phrases: Segments) -> Floats:
        read = sample.without_headings(phrases)
        score = read[Sentiment].of_mentions.score[read[Aspects].mentions.main]
        clarity = np.full((len(phrases), len(KINDS)), 0.5, np.float32)
        clarity[:, COMPLAINT], clarity[:, PRAISE] = -score, score
        return clarity

    segments, seeds, sentiment = sample.segments, sample[Aspects].seeds, sample[Sentiment]
    kinds = (
        sentiment.intents == INTENTS.index("request"),
        sentiment.of_mentions.sign < 0,
        sentiment.of_mentions.sign > 0,
    )
    told = Told(sample[Aspects].mentions.segment, sample[Aspects].mentions.aspect, np.column_stack(kinds))
    told = replace(told, aspect=np.zeros_like(told.aspect))
    vague = VagueWords.of(segments, embedder.encoder, seeds.names[:-1], seeds.texts)
    found = find_groups(segments, told, Meaning.of(segments, embedder.encoder, vague))
    is_leaving = sentiment.intents == INTENTS.index("leaving")
    found = recurring(name_groups(found, segments, told, judge, is_leaving), segments, told)
    entries = {
        statement_key(name): {
            "statement": name,
            "examples": mask_all([segments.texts[one] for one in members[:8:2]]),
            "kind": KINDS[found.kind[found.names.index(name)]],
        }
        for name, members in typical_members(found, segments, told).items()
    }
    return read_reasons(list(entries.values())[:MAX_REASONS])
