"""Strings inside nested data."""

from collections.abc import Callable


def map_strings(value: object, change: Callable[[str], str]) -> object:
    """A copy of nested lists, tuples and dicts with every string changed, keys included."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {map_strings(key, change): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    if isinstance(value, tuple):
        return tuple(map_strings(item, change) for item in value)
    return value
