"""The settings of the three stages: the default ones, and the paper's. The command reads them without torch."""

from dataclasses import dataclass, replace

from aspectra.errors import AspectraError


@dataclass(frozen=True, kw_only=True)
class PostTraining:
    """Stage one, after BERT-PT (Xu et al., 2019). It runs only where there are unlabelled reviews."""

    steps: int = 200
    batch_size: int = 16
    learning_rate: float = 3e-5
    max_tokens: int = 320


@dataclass(frozen=True, kw_only=True)
class FineTuning:
    """Stage two. The defaults spend under half an hour of two cores on 3,000 sentences."""

    epochs: int = 5
    least_steps: int = 0  # few texts get as many more epochs as this takes
    batch_size: int = 16
    learning_rate: float = 8e-5  # of the top layer
    layer_decay: float = 0.9  # each layer learns at this share of the rate of the one above
    head_learning_rate: float = 1e-3
    tunes_embeddings: bool = False  # a third of the weights, of which a batch reads next to none
    revisited_share: float = 1 / 3  # of the easy windows, in each epoch after the first


@dataclass(frozen=True, kw_only=True)
class CnnTraining:
    """Stage three, after DE-CNN (Xu et al., 2018). With no epochs, the tagger keeps its linear head."""

    epochs: int = 0
    batch_size: int = 128
    learning_rate: float = 1e-4
    patience: int = 10  # epochs without a new best F1 or loss on dev, after which it stops


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str = "FacebookAI/roberta-base"
    post_training: PostTraining = PostTraining()
    fine_tuning: FineTuning = FineTuning(least_steps=200)
    cnn: CnnTraining = CnnTraining()


DEFAULT = Recipe()
PAPER = Recipe(
    encoder="google-bert/bert-base-uncased",
    post_training=PostTraining(steps=70_000),
    fine_tuning=FineTuning(
        epochs=4,
        batch_size=32,
        learning_rate=3e-5,
        layer_decay=1.0,
        head_learning_rate=3e-5,
        tunes_embeddings=True,
        revisited_share=1.0,
    ),
    cnn=CnnTraining(epochs=200),
)
RECIPES = {"default": DEFAULT, "paper": PAPER}


def choose_recipe(
    name: str, *, encoder: str | None, post_steps: int | None, epochs: int | None, cnn_epochs: int | None
) -> Recipe:
    """The named recipe, with those of its settings replaced that are given."""
    if name not in RECIPES:
        raise AspectraError(f"--recipe cannot be {name!r}. Choose from {', '.join(RECIPES)}.")
    for flag, value, least in (
        ("--post-steps", post_steps, 1),
        ("--epochs", epochs, 1),
        ("--cnn-epochs", cnn_epochs, 0),
    ):
        if value is not None and value < least:
            raise AspectraError(f"{flag} cannot be {value}. Give a whole number from {least} up.")
    recipe = RECIPES[name]
    return Recipe(
        encoder=encoder or recipe.encoder,
        post_training=replace(recipe.post_training, steps=post_steps or recipe.post_training.steps),
        fine_tuning=replace(recipe.fine_tuning, epochs=epochs, least_steps=0) if epochs else recipe.fine_tuning,
        cnn=recipe.cnn if cnn_epochs is None else replace(recipe.cnn, epochs=cnn_epochs),
    )
