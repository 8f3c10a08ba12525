"""How long work says where it is. A callback cancels the work by raising `Cancelled`."""

from collections.abc import Callable

Progress = Callable[[str, float], None]


def silent(stage: str, share: float) -> None:
    """For callers that show no progress."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """Lets one step report 0 to 1 while the whole moves from `start` to `end`."""
    return lambda stage, share: progress(stage, start + (end - start) * share)
