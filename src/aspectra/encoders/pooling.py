"""How a sentence-transformers model makes one vector of a text's tokens, read from its own settings."""

from pathlib import PurePosixPath
from typing import Any, Literal, NoReturn

from aspectra.encoders.hub import POOLING, Checkpoint
from aspectra.encoders.weights import read_architecture
from aspectra.errors import AspectraError

Pooling = Literal["mean", "cls", "max"]

# Vectors are scaled to length one, so a mean's divisor makes no difference.
_MODES: dict[str, Pooling] = {"mean": "mean", "mean_sqrt_len_tokens": "mean", "cls": "cls", "max": "max"}
# Older versions of sentence-transformers saved a flag `pooling_mode_NAME` for each mode.
_FLAGGED = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}


def read_pooling(checkpoint: Checkpoint) -> Pooling:
    """Refuses a model whose vectors would not be those that sentence-transformers gives. It needs no weights."""
    read_architecture(checkpoint)
    try:
        return _follow_modules(checkpoint)
    except (LookupError, TypeError, AttributeError) as error:
        raise checkpoint.damaged("modules.json", error) from error


def flagged_pooling(checkpoint: Checkpoint) -> Pooling:
    """For a stored model that records no pooling: its heads were fitted on vectors that this one flag chose."""
    return "cls" if checkpoint.settings(POOLING).get("pooling_mode_cls_token") else "mean"


def _follow_modules(checkpoint: Checkpoint) -> Pooling:
    modules = checkpoint.optional("modules.json")
    if modules is None:  # a plain transformer, or the copy inside one of our models
        return _mode(checkpoint, checkpoint.settings(POOLING))
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds[:2] != ["Transformer", "Pooling"] or set(kinds[2:]) - {"Normalize"} or modules[0]["path"]:
        _refuse(checkpoint, f"is made of the modules {', '.join(kinds)}")
    general = checkpoint.optional("config_sentence_transformers.json") or {}
    if prompt := (general.get("prompts") or {}).get(general.get("default_prompt_name")):
        _refuse(checkpoint, f"puts the prompt {prompt!r} before every text")
    lowers = (checkpoint.optional("sentence_bert_config.json") or {}).get("do_lower_case")
    if lowers and not (checkpoint.optional("tokenizer_config.json") or {}).get("do_lower_case"):
        _refuse(checkpoint, "changes the case of a text before its tokenizer reads it")
    file = PurePosixPath(modules[1]["path"], "config.json")
    if (settings := checkpoint.optional(str(file))) is None:
        raise checkpoint.damaged(str(file), FileNotFoundError("it is missing"))
    return _mode(checkpoint, settings)


def _mode(checkpoint: Checkpoint, settings: dict[str, Any]) -> Pooling:
    flags = [
        key.removeprefix("pooling_mode_") for key, on in settings.items() if key.startswith("pooling_mode_") and on
    ]
    named = settings.get("pooling_mode") or [_FLAGGED.get(flag, flag) for flag in flags] or "mean"
    modes = [named] if isinstance(named, str) else named
    if len(modes) > 1 or modes[0] not in _MODES:
        _refuse(checkpoint, f"pools its tokens by {' and '.join(modes)}")
    return _MODES[modes[0]]


def _refuse(checkpoint: Checkpoint, fact: str) -> NoReturn:
    raise AspectraError(
        f"The encoder {checkpoint.name!r} {fact}, which aspectra cannot follow. "
        "Give --encoder a model that only pools its tokens, by their mean, their maximum or the first."
    )
