"""The settings of the three stages: the default ones, and the paper's."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PostTraining:
    """Stage one, after BERT-PT (Xu et al., 2019). It runs only where there are unlabelled reviews."""

    steps: int = 200
    batch_size: int = 16
    learning_rate: float = 3e-5
    max_tokens: int = 320


@dataclass(frozen=True, kw_only=True)
class FineTuning:
    """Stage two. The defaults spend half an hour of two cores on 3,000 sentences."""

    epochs: int = 4
    batch_size: int = 16
    learning_rate: float = 8e-5  # of the top layer
    layer_decay: float = 0.9  # each layer learns at this share of the rate of the one above
    head_learning_rate: float = 1e-3
    frozen_share: float = 1 / 3  # of the layers, from the bottom; the embeddings are frozen with them
    revisited_share: float = 1 / 3  # of the easy windows, in each epoch after the first


@dataclass(frozen=True, kw_only=True)
class CnnTraining:
    """Stage three, after DE-CNN (Xu et al., 2018). With no epochs, the tagger keeps its linear head."""

    epochs: int = 0
    batch_size: int = 128
    learning_rate: float = 1e-4


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str = "FacebookAI/roberta-base"
    post_training: PostTraining = PostTraining()
    fine_tuning: FineTuning = FineTuning()
    cnn: CnnTraining = CnnTraining()


DEFAULT = Recipe()
PAPER = Recipe(
    encoder="google-bert/bert-base-uncased",
    post_training=PostTraining(steps=70_000),
    fine_tuning=FineTuning(
        batch_size=32,
        learning_rate=3e-5,
        layer_decay=1.0,
        head_learning_rate=3e-5,
        frozen_share=0.0,
        revisited_share=1.0,
    ),
    cnn=CnnTraining(epochs=200),
)
