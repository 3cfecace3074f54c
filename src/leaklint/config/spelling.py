"""What a misspelled name was meant to be."""

from collections.abc import Iterable


def likeness(name: str, other: str) -> float:
    """From 0 to 1, whatever the case."""
    from difflib import SequenceMatcher

    return SequenceMatcher(None, name.lower(), other.lower()).ratio()


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> str:
    nearest = max(valid, key=lambda each: likeness(name, each))
    return f"unknown {kind} `{name}`; the nearest is `{nearest}`"
