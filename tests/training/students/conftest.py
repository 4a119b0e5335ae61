"""Made-up reviews with a planted truth, and a toy BERT with random weights."""

import random
import string

import pytest

SEEDS = {"battery": ["battery", "charger"], "screen": ["screen", "display"]}
COMPANIONS = {"battery": "hours", "screen": "pixels"}  # no seeds, but found only beside their aspect's
FILLERS = "great poor shop gift week friend bought would again order".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASPECTRA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def planted():
    """The sample, the teacher's probabilities for battery, screen and general, and which words are seeds."""
    from aspectra.base.aspects import read_aspects
    from aspectra.components.detection.seeds import Seeds
    from aspectra.components.detection.teacher import teach
    from aspectra.text.segments import segment_texts

    chance, texts = random.Random(0), []
    for aspect in ["battery", "screen", None] * 33:
        words = chance.sample(FILLERS, chance.randint(1, 3))
        words += [*chance.choices(SEEDS[aspect], k=2), COMPANIONS[aspect]] if aspect else []
        texts.append(" ".join(chance.sample(words, len(words))))
    sample, seeds = segment_texts(texts), Seeds(read_aspects({**SEEDS, "general": ["overall"]}), "en")
    weights = seeds.membership[:, [seeds.names.index(name) for name in ("battery", "screen", "general")]]
    return sample, teach(seeds.find(sample).counts, weights), sample.words.among(seeds.texts)


@pytest.fixture(scope="session")
def toy_berts(tmp_path_factory):
    import torch
    import transformers
    from tokenizers import BertWordPieceTokenizer

    words = [*FILLERS, *COMPANIONS.values(), *SEEDS["battery"], *SEEDS["screen"]]
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *words, *letters]
    folders = {}
    for family in ("bert", "distilbert", "roberta"):
        folder = folders[family] = tmp_path_factory.mktemp(family)
        inner = {"hidden_dim" if family == "distilbert" else "intermediate_size": 32}
        shape = {"hidden_size": 128, "num_attention_heads": 2, "num_hidden_layers": 2, "max_position_embeddings": 40}
        config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), pad_token_id=1, **shape, **inner)
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(config)
        with torch.no_grad():
            for name, weight in model.named_parameters():
                if weight.ndim > 1 and "position" not in name and "token_type" not in name:
                    weight *= 10 if "word" in name else 3  # so that words make the vectors, and layers matter
        model.save_pretrained(folder)
        BertWordPieceTokenizer({token: n for n, token in enumerate(tokens)}).save(str(folder / "tokenizer.json"))
    return folders
