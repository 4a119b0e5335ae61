"""DE-CNN (Xu et al. 2018): the CNN over two frozen vectors for each word, a general one and one of the domain."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from aspectra.components.terms import bio
from aspectra.components.terms.spans import Example
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import WORDS, Weights, read_tokenizer
from aspectra.text.tokens import word_spans
from aspectra.training.students.word2vec import word2vec
from aspectra.training.terms.cnn import Cnn, train_cnn
from cff_sets import Found, TermSet
from cff_taggers import Finder

# The paper's general vectors are GloVe's, for which BERT's own table of word pieces stands in.
_GENERAL_WIDTH = 300
_GENERAL_LENGTH, _DOMAIN_LENGTH = 6.0, 3.0  # about those of GloVe and fastText, for which the learning rate was chosen
_MOST_REVIEWS = 10_000
_LEAST_COUNT = 2  # of a word in the domain's text


def de_cnn(terms: TermSet, seed: int, trainer: Callable[..., Cnn] = train_cnn) -> Finder:
    """All runs start from the same word vectors."""
    texts = [example.text for example in terms.splits["train"]] + terms.reviews[:_MOST_REVIEWS]
    vectors = _DoubleEmbedding(terms.paper.encoder, texts)
    train, dev = (
        [(vectors(e.text), torch.tensor(bio.encode(word_spans(e.text), e.spans))) for e in terms.splits[split]]
        for split in ("train", "dev")
    )
    cnn = trainer(train, dev, terms.paper.cnn, terms.path(f"{trainer.__name__}-{seed}.safetensors"), seed)

    def find(examples: Sequence[Example]) -> Found:
        with torch.no_grad():
            spans = [bio.decode(word_spans(e.text), cnn([vectors(e.text)]).numpy()) for e in examples]
        return [(index, *span) for index, own in enumerate(spans) for span in own]

    return find


class _DoubleEmbedding:
    def __init__(self, encoder: str, texts: Sequence[str]) -> None:
        checkpoint = fetch(encoder)
        self._tokenizer = read_tokenizer(checkpoint)
        pieces = torch.tensor(Weights(checkpoint)[WORDS])
        pieces -= pieces.mean(0)
        self._pieces = pieces @ torch.linalg.eigh(pieces.T @ pieces).eigenvectors[:, -_GENERAL_WIDTH:]

        words = [_words(text) for text in texts]
        forms, counts = np.unique(np.array([word for own in words for word in own], object), return_counts=True)
        self._ids = {form: number for number, form in enumerate(forms[counts >= _LEAST_COUNT], 1)}
        ids = np.array([self._ids.get(word, 0) for own in words for word in own])
        review = np.repeat(np.arange(len(words)), [len(own) for own in words])
        torch.manual_seed(0)
        self._domain = word2vec(ids, review, len(self._ids) + 1, torch.device("cpu"), np.random.default_rng(0))

    def __call__(self, text: str) -> Tensor:
        """(words, width). A word of several pieces has their mean."""
        words = _words(text)
        pieces = [own.ids for own in self._tokenizer.encode_batch(words, add_special_tokens=False)]
        general = normalize(torch.stack([self._pieces[own].sum(0) for own in pieces]))
        domain = self._domain[[self._ids.get(word, 0) for word in words]]
        return torch.cat([_GENERAL_LENGTH * general, _DOMAIN_LENGTH * domain], dim=1)


def _words(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in word_spans(text).tolist()]
