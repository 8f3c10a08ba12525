"""What is said about a bug. An exception's own text may quote a patient, so only its place is given."""

import traceback
from pathlib import Path


def describe_bug(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return (
            "This computer ran out of memory. Saved work is "
            "safe. Close other programs, or use a smaller file."
        )
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    place = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return (
        "MatchDesk met a fault of its own. Saved work is safe. "
        f"Please report this: {type(error).__name__} at {place}"
    )
