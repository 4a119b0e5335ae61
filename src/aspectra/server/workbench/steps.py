"""How far the library is with its present step."""

from typing import Any

from tqdm import tqdm


def present_step() -> dict[str, Any]:
    """The name and the share done of the step that `aspectra.progress` has open in this process, if any."""
    with tqdm.get_lock():  # type: ignore[no-untyped-call]
        bars = list(getattr(tqdm, "_instances", ()))
    for bar in bars:
        if hasattr(bar, "start_t") and bar.total:  # else it is still being made
            return {"step": bar.desc, "share": min(float(bar.n / bar.total), 1.0)}
    return {"step": None, "share": None}
