"""Stage one: go on with the encoder's own pre-training tasks, on the user's reviews and the labelled texts."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import DataCollatorForLanguageModeling, PreTrainedTokenizerFast

from aspectra.errors import AspectraError
from aspectra.text.segments import segment_texts
from aspectra.training.terms.encoder import fastest_precision
from aspectra.training.terms.recipe import PostTraining
from aspectra.training.terms.snapshot import Stage

TASK_SHARE = 0.25  # of each batch: the labelled texts, without their labels
NOT_ASKED = -100  # the label that transformers and torch leave out of a loss
_TOKENS_PER_PASS = 1280  # bounds the memory. Smaller passes waste their time on the gradient of the whole vocabulary.

Ids = list[int]
Pass = dict[str, Tensor]  # a few masked samples, as transformers' pre-training models take them


class Sampler:
    """Draws masked stretches of texts, which are pairs if the encoder has BERT's pair task."""

    def __init__(self, tokenizer: Tokenizer, config: Any, max_tokens: int) -> None:
        masks = [name for name in ("[MASK]", "<mask>") if tokenizer.token_to_id(name) is not None]
        if not masks:
            raise AspectraError("The encoder has no mask token to post-train with. Name another with --encoder.")
        wrap: Any = PreTrainedTokenizerFast
        padding = tokenizer.id_to_token(config.pad_token_id)
        self._mask = DataCollatorForLanguageModeling(
            wrap(tokenizer_object=tokenizer, mask_token=masks[0], pad_token=padding)
        )
        self._tokenizer = tokenizer
        self._pairs = config.model_type == "bert"
        self._opening, self._closing = tokenizer.encode("").ids
        self._room = min(max_tokens, config.max_position_embeddings - 2) - (3 if self._pairs else 2)

    def draw(self, sources: Sequence[Sequence[str]], random: np.random.Generator) -> list[Pass]:
        """A sample of a random text of each source. The masks come from torch's generator."""
        drawn = [[texts[at] for at in random.choice(len(texts), min(2, len(texts)), False)] for texts in sources]
        halves = (self._halves(sentences, random) for sentences in self._sentences([*chain(*drawn)]))
        samples = [self._sample(random, *(next(halves) for _ in texts)) for texts in drawn]
        samples.sort(key=lambda sample: len(sample["input_ids"]))
        size = max(1, _TOKENS_PER_PASS // len(samples[-1]["input_ids"]))
        return [dict(self._mask(samples[start : start + size])) for start in range(0, len(samples), size)]

    def _sentences(self, texts: Sequence[str]) -> list[list[Ids]]:
        segments = segment_texts([text.encode(errors="replace").decode() for text in texts], split="sentence")
        tokens = self._tokenizer.encode_batch([" " + text for text in segments.texts], add_special_tokens=False)
        return [[tokens[at].ids for at in np.flatnonzero(segments.row == row)] for row in range(len(texts))]

    def _halves(self, sentences: list[Ids], random: np.random.Generator) -> tuple[Ids, Ids]:
        """A stretch of the text that fits, cut in two. If it has one sentence, the second half is empty.

        As in BERT-PT the cut is between sentences. Inside one, grammar alone would tell which halves belong together.
        """
        ids, starts = [*chain(*sentences)], np.cumsum([0, *map(len, sentences[:-1])])
        start = random.choice(starts[: np.searchsorted(starts, len(ids) - self._room) + 1])
        end = start + self._room
        cuts = starts[(starts > start) & (starts < end)]
        cut = random.choice(cuts) if len(cuts) else end
        return ids[start:cut], ids[cut:end]

    def _sample(
        self, random: np.random.Generator, own: tuple[Ids, Ids], other: tuple[Ids, Ids] = ([], [])
    ) -> dict[str, Any]:
        """Half of the pairs end with a part of the other text. A lone sentence is no pair, as the tagger reads it."""
        first, second = own if self._pairs else (own[0] + own[1], [])
        is_mixed = bool(second and any(other) and random.random() < 0.5)
        if is_mixed:
            second = (other[1] or other[0])[: self._room - len(first)]
        ids = [self._opening, *first, self._closing, *second, *[self._closing] * bool(second)]
        sample = {"input_ids": ids, "special_tokens_mask": [int(i in (self._opening, self._closing)) for i in ids]}
        pair_task = {
            "token_type_ids": [int(place > len(first) + 1) for place in range(len(ids))],
            "next_sentence_label": int(is_mixed) if second else NOT_ASKED,
        }
        return sample | pair_task if self._pairs else sample


def post_train(
    model: Any,
    tokenizer: Tokenizer,
    reviews: Sequence[str],
    task_texts: Sequence[str],
    settings: PostTraining,
    snapshot: Path,
    seed: int,
) -> None:
    """Train, in place, an encoder that has its pre-training heads on."""
    sampler = Sampler(tokenizer, model.config, settings.max_tokens)
    n_task = round(TASK_SHARE * settings.batch_size)
    sources = [task_texts] * n_task + [reviews] * (settings.batch_size - n_task)
    stage = Stage(snapshot, torch.optim.AdamW(model.parameters(), lr=settings.learning_rate, fused=True), seed)
    model.train()
    for step in stage.steps("Post-training", settings.steps):
        stage.descend(batch_losses(model, sampler.draw(sources, np.random.default_rng([seed, step]))))
    model.eval()


def batch_losses(model: Any, batch: Sequence[Pass]) -> Iterator[Tensor]:
    """Parts that add up to the mean loss on the masked tokens plus the mean loss on the pairs."""
    tasks = [task for task in ("labels", "next_sentence_label") if task in batch[0]]
    asked = [max(1, sum(int((part[task] != NOT_ASKED).sum()) for part in batch)) for task in tasks]
    for part in batch:
        inputs = {name: values.to(model.device) for name, values in part.items()}
        answers = [inputs.pop(task) for task in tasks]
        masked = answers[0] != NOT_ASKED
        outputs, answers[0] = _predict(model, inputs, masked), answers[0][masked]
        losses = [cross_entropy(outputs[at].float(), own, reduction="sum") for at, own in enumerate(answers)]
        yield torch.stack([loss / count for loss, count in zip(losses, asked, strict=True)]).sum()


def _predict(model: Any, inputs: Pass, masked: Tensor) -> Any:
    """Logits for the masked places only: scoring every place would cost a small encoder more than all its layers."""
    only_masked = model.get_output_embeddings().register_forward_pre_hook(lambda _, given: given[0][masked])
    with only_masked, fastest_precision(model.device):
        return model(**inputs)
