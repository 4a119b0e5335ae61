"""Keeps what a method has worked out about a batch, for as long as that batch is in use."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Owner, Key, Value = TypeVar("Owner"), TypeVar("Key"), TypeVar("Value")


def once_for_each(method: Callable[[Owner, Key], Value]) -> Callable[[Owner, Key], Value]:
    """As `cached_property`, but for each argument. The result is shared, so no caller may change it."""
    name = f"{method.__name__} of each"

    @wraps(method)
    def remembering(owner: Owner, key: Key) -> Value:
        known: WeakKeyDictionary[Key, Value] = vars(owner).setdefault(name, WeakKeyDictionary())
        if key not in known:
            known[key] = method(owner, key)
        return known[key]

    return remembering
