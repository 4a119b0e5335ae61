"""Tiny checkpoints with random weights, of each family that aspectra runs, written by transformers."""

import string

import pytest

TEXT = "The battery lasts all day, but the screen is dim. Great value! Wi-Fi drops often."


@pytest.fixture(autouse=True)
def cache_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ASPECTRA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ASPECTRA_CACHE_MB", raising=False)
    return tmp_path / "cache/vectors-2/cache.db"


def make_tokenizer(family):
    """Each family's own kind: WordPiece, byte-level BPE or a unigram model."""
    from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, Tokenizer, models, pre_tokenizers, processors

    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    if family == "roberta":
        tokenizer = ByteLevelBPETokenizer()
        tokenizer.train_from_iterator([TEXT], vocab_size=300, special_tokens=specials, show_progress=False)
    elif family == "xlm-roberta":
        pieces = [*specials, "▁", *string.ascii_letters, *".,!-", "▁battery", "▁the", "屏幕", "好"]
        tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
        pieces = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *letters, *".,!-[]", "battery", "the", "screen"]
        return BertWordPieceTokenizer({piece: number for number, piece in enumerate(pieces)})
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    return tokenizer


@pytest.fixture(scope="session")
def write_checkpoint(tmp_path_factory):
    """Gives the folder and the torch model of a classifier whose window is 64 tokens."""
    import torch
    import transformers

    def write(family="bert", seed=0, **settings):
        folder, tokenizer = tmp_path_factory.mktemp(family), make_tokenizer(family)
        config = transformers.AutoConfig.for_model(
            family,
            vocab_size=tokenizer.get_vocab_size(),
            pad_token_id=1,
            num_attention_heads=4,
            num_hidden_layers=3,
            id2label={0: "negative", 1: "neutral", 2: "positive"},
            **{"hidden_dim" if family == "distilbert" else "intermediate_size": 24}
            | {"hidden_size": 16, "max_position_embeddings": 66 if "roberta" in family else 64}
            | settings,
        )
        torch.manual_seed(seed)
        model = transformers.AutoModelForSequenceClassification.from_config(config).eval().requires_grad_(False)
        for weight in model.parameters():  # biases start at zero and gains at one, which would hide a mix-up
            weight += 0.3 * torch.randn_like(weight)
        model.save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
        return folder, model

    return write


@pytest.fixture(scope="session")
def bert_folder(write_checkpoint):
    return write_checkpoint()[0]
