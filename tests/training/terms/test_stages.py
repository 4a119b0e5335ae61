import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from aspectra.components.terms import bio, heads
from aspectra.encoders.hub import fetch
from aspectra.encoders.weights import read_tokenizer
from aspectra.training.terms.cnn import Cnn, train_cnn
from aspectra.training.terms.encoder import fastest_precision, layers_of, tag_windows
from aspectra.training.terms.finetune import choose_windows, fine_tune, plan_steps
from aspectra.training.terms.posttrain import NOT_ASKED, Sampler, batch_losses, post_train
from aspectra.training.terms.recipe import PAPER, CnnTraining, FineTuning, PostTraining, choose_recipe
from aspectra.training.terms.snapshot import Stage
from aspectra.training.terms.train import read_words

FAMILIES = ["bert", "roberta", "distilbert", "xlm-roberta", "mpnet"]
CPU = torch.device("cpu")


@pytest.fixture
def tokenizer(toy_encoders):
    return read_tokenizer(fetch(toy_encoders["bert"]))


@pytest.mark.parametrize("family", FAMILIES)
def test_packed_windows_get_the_vectors_that_transformers_gives_each_alone(family, toy_encoders, tokenizer, examples):
    encoder = transformers.AutoModel.from_pretrained(toy_encoders[family])
    windows = tag_windows(examples[:40], tokenizer, CPU)
    for window, (packed, _) in zip(windows, read_words(encoder, windows), strict=True):
        torch.testing.assert_close(packed, window.pooling @ encoder(window.token_ids[None]).last_hidden_state[0])


@pytest.mark.parametrize("has_bf16", [True, False])
def test_bf16_is_used_only_where_the_processor_has_it(has_bf16, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    with fastest_precision(CPU):
        assert (torch.ones(2, 2) @ torch.ones(2, 2)).dtype == (torch.bfloat16 if has_bf16 else torch.float32)


@pytest.mark.parametrize(
    ("recipe", "changed"), [(FineTuning(epochs=1), [False, True, True, True]), (PAPER.fine_tuning, [True] * 4)]
)
def test_the_default_freezes_the_embeddings_and_the_paper_nothing(
    recipe, changed, toy_encoders, tokenizer, examples, tmp_path
):
    before, after = (transformers.AutoModel.from_pretrained(toy_encoders["bert"]) for _ in range(2))
    fine_tune(after, tag_windows(examples[:16], tokenizer, CPU), recipe, tmp_path / "snapshot", seed=0)
    pairs = zip([before.embeddings, *layers_of(before)], [after.embeddings, *layers_of(after)], strict=True)
    assert [not all(map(torch.equal, old.parameters(), new.parameters())) for old, new in pairs] == changed


@pytest.mark.parametrize(
    ("windows", "epochs", "expected"), [(144, None, (40, 204)), (2880, None, (5, 580)), (144, 2, (2, 14))]
)
def test_few_texts_get_more_epochs_unless_their_number_is_given(windows, epochs, expected):
    recipe = choose_recipe("default", encoder=None, post_steps=None, epochs=epochs, cnn_epochs=None)
    steps = plan_steps(windows, recipe.fine_tuning)
    assert (steps[-1][0] + 1, len(steps)) == expected


def test_a_later_epoch_takes_every_hard_window_and_weighs_all_alike_on_average():
    losses = np.arange(9, dtype=np.float32)
    total = np.zeros(9)
    for seed in range(2000):
        order, weights = choose_windows(losses, 1 / 3, np.random.default_rng(seed))
        assert len(order) == 5
        assert {6, 7, 8} <= set(order)
        total[order] += weights[order]
    np.testing.assert_allclose(total / 2000, 5 / 9, rtol=0.1)


@pytest.mark.parametrize(("steady", "expected"), [(False, [0, 0.5, 1, 0.5, 1 / 90]), (True, [1] * 5)])
def test_the_rate_rises_for_a_tenth_of_the_steps_and_then_falls_unless_it_is_steady(steady, expected, tmp_path):
    weight, moves = torch.zeros(1, dtype=torch.float64, requires_grad=True), []
    stage = Stage(tmp_path / "snapshot", torch.optim.SGD([weight], lr=1), seed=0)
    for _ in stage.steps("Training", 100, steady=steady):
        before = weight.item()
        stage.descend([weight.sum()])
        moves.append(before - weight.item())
    assert [moves[step] for step in (0, 5, 10, 55, 99)] == pytest.approx(expected, abs=1e-4)


def drawn(tokenizer, family, max_tokens, sources):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, pad_token_id=1)
    return Sampler(tokenizer, config, max_tokens).draw(sources, np.random.default_rng(0))


def pairs(tokenizer, texts, max_tokens=32):
    """The two halves of 300 samples, as tokens before masking, and the answer of the pair task."""
    for part in drawn(tokenizer, "bert", max_tokens, [texts] * 300):
        originals = torch.where(part["labels"] == NOT_ASKED, part["input_ids"], part["labels"])
        assert originals.shape[1] <= max_tokens
        for ids, half, answer in zip(originals, part["token_type_ids"], part["next_sentence_label"], strict=True):
            yield *(tuple(map(tokenizer.id_to_token, ids[(half == own) & (ids > 2)])) for own in (0, 1)), int(answer)


def test_masking_follows_bert(tokenizer):
    batch = drawn(tokenizer, "roberta", 102, [["the hinge is bad " * 30]] * 200)
    ids, answers = (np.concatenate([part[name] for part in batch]) for name in ("input_ids", "labels"))
    hidden = answers != NOT_ASKED
    assert ids.shape == (200, 102)
    assert hidden.mean() == pytest.approx(0.15, abs=0.01)
    assert not hidden[:, [0, -1]].any()
    assert (ids[hidden] == tokenizer.token_to_id("[MASK]")).mean() == pytest.approx(0.8, abs=0.03)


def test_half_of_the_pairs_end_with_another_review_and_say_so(tokenizer):
    samples = list(pairs(tokenizer, ["Hinge hinge! " * 20, "Screen! " * 9, "Cord cord cord! " * 5]))
    for first, second, is_mixed in samples:
        assert first[0] in ("hinge", "screen", "cord")
        assert is_mixed == (first[0] != second[0])
    assert np.mean([is_mixed for *_, is_mixed in samples]) == pytest.approx(0.5, abs=0.08)


def test_a_pair_is_cut_between_sentences(tokenizer):
    cuts = {(first[-2:], second[0]) for first, second, _ in pairs(tokenizer, ["My keyboard! I hate it. No cord."])}
    assert cuts == {(("##board", "!"), "i"), (("it", "."), "no")}


def test_a_lone_sentence_is_read_whole_and_a_blank_text_is_no_half_of_a_pair(tokenizer):
    lone = {(("my", "key", "##board", "is", "bad"), (), NOT_ASKED), ((), (), NOT_ASKED)}
    assert set(pairs(tokenizer, ["My keyboard is bad", " "])) == lone
    assert {answer for *_, answer in pairs(tokenizer, ["Bad! Bad!", " "])} == {0, NOT_ASKED}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_post_training_loss_is_that_of_transformers(family, toy_encoders, tokenizer, examples):
    model = transformers.AutoModelForPreTraining.from_pretrained(toy_encoders[family])
    batch = drawn(tokenizer, family, 64, [[example.text for example in examples]] * 10)

    def joined(name):
        rows, padding = [row for part in batch for row in part[name]], {"input_ids": 1, "labels": NOT_ASKED}
        return pad_sequence(rows, True, padding.get(name, 0)) if rows[0].ndim else torch.stack(rows)

    whole = model(**{name: joined(name) for name in batch[0]}).loss
    torch.testing.assert_close(sum(batch_losses(model, batch)), whole)


def test_post_training_learns_from_the_reviews_and_from_the_labelled_texts(toy_encoders, tokenizer, tmp_path):
    model = transformers.AutoModelForPreTraining.from_pretrained(toy_encoders["roberta"])
    recipe = PostTraining(steps=40, batch_size=4, learning_rate=2e-2)
    post_train(model, tokenizer, ["hinge " * 20], ["cord " * 20], recipe, tmp_path / "snapshot", seed=0)
    logits = model(torch.tensor([[0, tokenizer.token_to_id("[MASK]"), 2]])).logits[0, 1]
    assert {tokenizer.id_to_token(token) for token in logits.topk(2).indices.tolist()} == {"hinge", "cord"}


def test_the_cnn_has_the_papers_size():
    # 128 filters of width 3 and 128 of width 5 over BERT, three layers of 256 of width 5, and three tags.
    expected = 128 * (768 * 3 + 1) + 128 * (768 * 5 + 1) + 3 * 256 * (256 * 5 + 1) + 3 * 257
    assert sum(weight.numel() for weight in Cnn(768).parameters()) == expected


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=5))
def test_the_cnn_gives_a_window_in_any_batch_the_logits_that_numpy_gives_it_alone(lengths):
    torch.manual_seed(0)
    cnn, windows = Cnn(8).eval(), [torch.randn(length, 8) for length in lengths]
    weights = {name: tensor.numpy() for name, tensor in cnn.state_dict().items()}
    alone = np.concatenate([heads.cnn(weights, window.numpy()) for window in windows])
    np.testing.assert_allclose(cnn(windows).detach(), alone, atol=1e-6)


def test_the_cnn_is_that_of_the_epoch_that_was_best_on_dev(tmp_path):
    vectors, outside = torch.ones(4, 8), torch.zeros(4, dtype=torch.long)
    train = [(vectors, outside)]

    def weights(dev, epochs, name):
        return train_cnn(train, dev, CnnTraining(epochs=epochs), tmp_path / name, seed=0).output.weight

    contrary = [(vectors, outside + 1)]  # every epoch makes it worse
    assert torch.equal(weights(contrary, 4, "a"), weights(contrary, 1, "b"))
    assert not torch.equal(weights(train, 4, "c"), weights(train, 1, "d"))


def test_the_cnn_is_chosen_by_the_terms_that_it_finds_and_not_by_its_loss(tmp_path):
    torch.manual_seed(0)
    term, other = torch.randn(2, 4, 8)
    train = [(term, torch.tensor([0, 1, 2, 0])), (other, torch.zeros(4, dtype=torch.long))]
    # The dev loss is lowest at the start: the surer the CNN grows, the more the second window costs.
    dev = [train[0], (other, torch.full([4], 2))]
    cnn = train_cnn(train, dev, CnnTraining(epochs=40, learning_rate=1e-3, patience=40), tmp_path / "a", seed=0)
    assert bio.decode(np.array([[0, 1], [1, 2], [2, 3], [3, 4]]), cnn([term]).detach().numpy()) == [(1, 3)]


def test_the_cnn_stops_when_dev_has_not_improved_for_a_while(tmp_path, caplog):
    vectors, outside = torch.ones(4, 8), torch.zeros(4, dtype=torch.long)
    with caplog.at_level("INFO", "aspectra"):
        train_cnn([(vectors, outside)], [(vectors, outside + 1)], CnnTraining(epochs=50, patience=3), tmp_path / "a", 0)
    assert "epoch 1 of 4," in caplog.text


def test_fine_tuning_in_bf16_comes_near_to_float32(toy_encoders, tokenizer, examples, tmp_path, monkeypatch):
    windows, logits = tag_windows(examples[:16], tokenizer, CPU), []
    for has_bf16 in (False, True):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda has_bf16=has_bf16: has_bf16)
        encoder = transformers.AutoModel.from_pretrained(toy_encoders["bert"])
        head = fine_tune(encoder, windows, FineTuning(epochs=2), tmp_path / str(has_bf16), seed=0)
        logits.append(head(read_words(encoder, windows)[0][0]))
    assert not torch.equal(*logits)
    torch.testing.assert_close(*logits, atol=0.02, rtol=0)
