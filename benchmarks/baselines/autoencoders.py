"""ABAE (He et al. 2017) and MATE (Angelidis and Lapata 2018): a segment is rebuilt as a mixture of topic vectors."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from aspectra.base.arrays import Floats
from aspectra.components.detection.paper_students import UNKNOWN
from aspectra.components.detection.seeds import Seeds
from aspectra.text.segments import Segments
from aspectra.training.students.word_vectors import Table
from baselines.content import content_ids, seed_shares

EPOCHS = 15
LEAST_STEPS = 1000  # 15 epochs of 700 segments are 210 steps, where the papers took 300,000
ABAE_TOPICS = 20
_BATCH_SIZE = 50
_NEGATIVES = 20
_LEARNING_RATE = 1e-3
_COMMON_WORDS = 3000
_DOMAIN_WIDTH = 50


def abae(table: Table, seeds: Seeds, train: Segments, scored: Segments, seed: int) -> Floats:
    """(segments, classes). In the papers a person names each topic; here it gets the class with the nearest seeds."""
    torch.manual_seed(seed)
    table = _centred(table)
    centres, _ = kmeans2(table.vectors[1 : _COMMON_WORDS + 1], ABAE_TOPICS, minit="++", seed=seed)
    model = _Autoencoder(table, torch.tensor(centres), learns_topics=True)
    _train(model, [train])
    classes = torch.tensor(seed_shares(seeds, table.stems, train.language, weighted=True) @ table.vectors)
    nearest = (normalize(model.topics) @ normalize(classes).T).argmax(1)
    return model.read(scored) @ np.eye(len(classes), dtype=np.float32)[nearest.numpy()]


def mate(
    table: Table,
    seeds: Seeds,
    train: Segments,
    scored: Segments,
    seed: int,
    *,
    weighted: bool = True,
    other_domains: Sequence[Segments] = (),
) -> Floats:
    """(segments, classes). With other domains it is MATE-MT, whose attention also learns to tell the domains apart."""
    torch.manual_seed(seed)
    table = _centred(table)
    topics = seed_shares(seeds, table.stems, train.language, weighted=weighted) @ table.vectors
    model = _Autoencoder(table, torch.tensor(topics), learns_topics=False)
    _train(model, [train, *other_domains])
    return model.read(scored)


def _centred(table: Table) -> Table:
    """Without the direction that all words share, which the cosines would rest on. MATE gains four points on dev."""
    vectors = table.vectors - table.vectors[1 : _COMMON_WORDS + 1].mean(axis=0)
    vectors[UNKNOWN] = 0
    return Table(table.stems, normalize(torch.tensor(vectors)).numpy())


class _Autoencoder(nn.Module):
    def __init__(self, table: Table, topics: Tensor, *, learns_topics: bool) -> None:
        super().__init__()
        self._stems, self._vectors = table.stems, torch.tensor(table.vectors)
        self.topics = nn.Parameter(topics, requires_grad=learns_topics)
        self.attention = nn.Parameter(nn.init.xavier_uniform_(torch.empty(topics.shape[1], topics.shape[1])))
        self.mixture = nn.Linear(topics.shape[1], len(topics))

    def words(self, segments: Segments) -> list[Tensor]:
        ids = np.split(content_ids(segments, self._stems), segments.bounds[1:-1])
        return [torch.tensor(own[own != UNKNOWN]) for own in ids]

    def embed(self, batch: Sequence[Tensor]) -> Tensor:
        ids = pad_sequence(list(batch), batch_first=True, padding_value=UNKNOWN)
        words, is_word = self._vectors[ids], ids != UNKNOWN
        means = (words * is_word[..., None]).sum(1) / is_word.sum(1, keepdim=True)
        relevance = (words * (means @ self.attention)[:, None]).sum(2).masked_fill(~is_word, -torch.inf)
        return (relevance.softmax(1)[:, None] @ words)[:, 0]

    def read(self, segments: Segments) -> Floats:
        """(segments, topics); zero for a segment with no word that the model knows."""
        words = self.words(segments)
        known = [index for index, own in enumerate(words) if len(own)]
        mixtures = torch.zeros(len(words), len(self.topics))
        with torch.no_grad():
            mixtures[known] = self.mixture(self.embed([words[index] for index in known])).softmax(1)
        return mixtures.numpy()

    def rebuilding_loss(self, segments: Tensor) -> Tensor:
        """(segments,): a hinge on cosines, against other segments of the batch."""
        rebuilt = normalize(self.mixture(segments).softmax(1) @ self.topics)
        likeness = rebuilt @ normalize(segments.detach()).T
        others = (torch.rand_like(likeness) + torch.eye(len(likeness))).argsort(1)[:, : len(likeness) - 1]
        return (1 - likeness.diag()[:, None] + likeness.gather(1, others[:, :_NEGATIVES])).relu().mean(1)


def _train(model: _Autoencoder, domains: Sequence[Segments]) -> None:
    """Only the first domain is rebuilt."""
    examples = [(own, number) for number, part in enumerate(domains) for own in model.words(part) if len(own)]
    classifier = nn.Sequential(nn.Linear(model.topics.shape[1], _DOMAIN_WIDTH), nn.Linear(_DOMAIN_WIDTH, len(domains)))
    optimizer = torch.optim.Adam([*model.parameters(), *classifier.parameters()], _LEARNING_RATE, fused=True)
    per_epoch = math.ceil(len(examples) / _BATCH_SIZE)
    for _ in range(max(EPOCHS, math.ceil(LEAST_STEPS / per_epoch))):
        for rows in torch.randperm(len(examples)).tensor_split(per_epoch):
            batch, domain = zip(*(examples[row] for row in rows.tolist()), strict=True)
            segments, domain = model.embed(batch), torch.tensor(domain)
            loss = (model.rebuilding_loss(segments) * (domain == 0)).mean()
            if len(domains) > 1:
                loss = loss + cross_entropy(classifier(segments), domain)
            if model.topics.requires_grad:
                topics = normalize(model.topics)
                loss = loss + (topics @ topics.T - torch.eye(len(topics))).square().sum()
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
