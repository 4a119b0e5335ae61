"""Made-up sentences with planted terms, and toy encoders with random weights that can learn them in a second."""

import random
import string

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from aspectra.components.terms.spans import Example
from aspectra.training.terms.recipe import FineTuning, PostTraining, Recipe

TERMS = ["hinge", "screen", "battery life", "keyboard", "power cord", "disk (DVD)"]
FRAMES = ["The {} is great.", "I hate the {}, and the {} is bad", "My week is bad.", "No {} at all", "It is great!"]
WORDS = "the is great i hate and bad my week no at all it hinge screen battery life key ##board power cord disk dvd"


@pytest.fixture(scope="session", autouse=True)
def _one_thread():
    """Toy models only lose time to more."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(autouse=True)
def _float32(monkeypatch):
    """The same sums on a processor that has bf16."""
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)


def made_up_examples(count):
    chance, examples = random.Random(0), []
    for _ in range(count):
        text, *rest = " ".join(chance.choices(FRAMES, k=chance.randint(1, 3))).split("{}")
        spans = []
        for after in rest:
            term = chance.choice(TERMS)
            spans.append((len(text), len(text) + len(term)))
            text += term + after
        examples.append(Example(text, tuple(spans)))
    return examples


def write_toy_encoder(folder, family):
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase), *".,!()"]
    tokens = dict.fromkeys(["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *WORDS.split(), *letters])
    tokenizer = Tokenizer(models.WordPiece({token: n for n, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokens),
        pad_token_id=1,
        hidden_size=64,
        num_attention_heads=2,
        num_hidden_layers=3,
        **{"hidden_dim" if family == "distilbert" else "intermediate_size": 32},
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForPreTraining.from_config(config)
    with torch.no_grad():  # so that words, not their places, make the vectors
        model.get_input_embeddings().weight *= 10
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="session")
def examples():
    return made_up_examples(96)


@pytest.fixture(scope="session")
def toy_encoders(tmp_path_factory):
    families = ["bert", "roberta", "distilbert", "xlm-roberta", "mpnet"]
    return {family: write_toy_encoder(tmp_path_factory.mktemp(family), family) for family in families}


@pytest.fixture(scope="session")
def toy_recipe(toy_encoders):
    return Recipe(
        encoder=str(toy_encoders["bert"]),
        post_training=PostTraining(steps=4, learning_rate=1e-3),
        fine_tuning=FineTuning(epochs=12, learning_rate=1e-3, head_learning_rate=1e-1),
    )
