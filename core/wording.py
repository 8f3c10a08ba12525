"""Small pieces of English."""

from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], among: int = 0) -> str:
    """`among` is how many there are in all, if these are only the first."""
    if among > len(items):
        items = [*items, f"{among - len(items):,} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
