"""Keeps what a method has worked out about a batch, for as long as that batch is in use."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Key = TypeVar("Key")
Value = TypeVar("Value")
How = ParamSpec("How")


class once(cached_property[Value]):
    """A `cached_property` without its lock in Python 3.11, which all instances share: threads would take turns."""

    def __init__(self, method: Callable[[Any], Value]) -> None:
        super().__init__(method)
        self.lock = nullcontext()


def memoize(
    method: Callable[Concatenate[Owner, Key, How], Value],
) -> Callable[Concatenate[Owner, Key, How], Value]:
    """As `once`, but for each first argument. Further ones must not change the result, which no caller may change."""
    name = f"{method.__name__} of each"

    @wraps(method)
    def memoized(owner: Owner, key: Key, /, *others: How.args, **named: How.kwargs) -> Value:
        known: WeakKeyDictionary[Key, Value] = vars(owner).setdefault(name, WeakKeyDictionary())
        if key not in known:
            known[key] = method(owner, key, *others, **named)
        return known[key]

    return memoized
