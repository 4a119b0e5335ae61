"""The student that fine-tunes BERT."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from aspectra.base.arrays import Indices
from aspectra.base.parallel import cores
from aspectra.components.detection.paper_students import Bert
from aspectra.components.linear import Linear
from aspectra.encoders.encoder import Encoder
from aspectra.encoders.hub import WEIGHTS, Checkpoint, fetch
from aspectra.encoders.weights import read_architecture, read_tokenizer
from aspectra.text.segments import Segments
from aspectra.training.students.inputs import BERT_VECTOR_LENGTH
from aspectra.training.students.network import Embedding, NetworkStudent, repeatable
from aspectra.training.students.softmax import BERT_L2

# BERT's usual rate and epochs. The paper's rate, which the head has, would wipe out what the layers know.
LAYER_LEARNING_RATE = 3e-5
MAX_EPOCHS = 4
_MAX_TOKENS = 256  # of a segment, in training; the trained student reads any length
_GROUP_SIZE = 13  # a batch runs in groups of about equally long segments, so that little time goes on padding


def tuned_bert(checkpoint: Checkpoint, sample: Segments, classes: int, seed: int) -> NetworkStudent:
    width = read_architecture(checkpoint).width  # refuses now what the base install could not run later
    with repeatable(np.random.default_rng(seed), cores()):
        bert = _load_without_last_layer(checkpoint)
    bert.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    tokenizer = read_tokenizer(checkpoint)
    tokenizer.enable_truncation(min(_MAX_TOKENS, bert.config.max_position_embeddings - 2))  # RoBERTa skips two
    tokens = [torch.tensor(encoding.ids) for encoding in tokenizer.encode_batch(sample.texts)]

    def finish(head: Linear) -> Bert:
        scratch = TemporaryDirectory(prefix="aspectra-")
        with _quiet():
            bert.save_pretrained(scratch.name)
        read_tokenizer(checkpoint).save(str(Path(scratch.name) / "tokenizer.json"))
        return Bert(Encoder(fetch(scratch.name)), Linear(head.weights * BERT_VECTOR_LENGTH, head.bias), scratch)

    embedding = Embedding(
        module=_MeanOfTokens(bert, tokens),
        width=width,
        optimizers=[torch.optim.Adam(bert.parameters(), LAYER_LEARNING_RATE, fused=True)],
        finish=finish,
        l2=BERT_L2,
        threads=cores(),
        least_steps=1,
        max_passes=MAX_EPOCHS,
    )
    return NetworkStudent(embedding, classes, seed)


class _MeanOfTokens(nn.Module):
    def __init__(self, bert: Any, tokens: list[Tensor]) -> None:
        super().__init__()
        self._bert, self._tokens = bert, tokens

    def forward(self, rows: Indices) -> Tensor:
        order = np.argsort([len(self._tokens[row]) for row in rows], kind="stable")
        sums = [self._sums(rows[order[first : first + _GROUP_SIZE]]) for first in range(0, len(rows), _GROUP_SIZE)]
        return normalize(torch.cat(sums)[np.argsort(order).tolist()]) * BERT_VECTOR_LENGTH

    def _sums(self, rows: Indices) -> Tensor:
        ids = pad_sequence([self._tokens[row] for row in rows], batch_first=True, padding_value=-1)
        ids = ids.to(self._bert.device)
        is_real = ids >= 0
        states: Tensor = self._bert(input_ids=ids.clamp(min=0), attention_mask=is_real).last_hidden_state
        return (states * is_real[..., None]).sum(1)


def _load_without_last_layer(checkpoint: Checkpoint) -> Any:
    """The student reads the second-to-last layer, so the last would cost time and space for nothing."""
    config = transformers.AutoConfig.from_pretrained(checkpoint.folder)
    config.num_hidden_layers -= 1
    try:
        with _quiet():
            return transformers.AutoModel.from_pretrained(checkpoint.folder, config=config, dtype=torch.float32)
    except SafetensorError as error:
        raise checkpoint.damaged(WEIGHTS, error) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Without transformers' progress bars, and its table of the weights that go unused on purpose."""
    logging: Any = transformers.logging
    level, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if shows_bars:
            logging.enable_progress_bar()
