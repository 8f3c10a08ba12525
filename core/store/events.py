"""What the log holds."""

import hashlib
import json
import uuid
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    DECISION = "decision"
    ADJUDICATION = "adjudication"
    SKIP = "skip"
    MERGE = "merge"
    UNDO = "undo"
    IMPORT = "import"
    WITHDRAWAL = "withdrawal"
    FACT = "fact"
    SETTING = "setting"
    OVERLAY = "overlay"
    FOLLOW_UP = "follow-up"
    SURVIVOR = "survivor"
    ISSUE = "issue"
    BLOCKING = "blocking"
    SAMPLE = "sample"
    DRAW = "draw"
    PACKET = "packet"
    RETURN = "return"
    RECALL = "recall"
    OPEN = "open"
    VIEW = "view"
    PASSPHRASE = "passphrase"
    REVEAL = "reveal"
    EXPORT = "export"


@dataclass(frozen=True)
class Event:
    kind: str
    at: int
    actor: str
    body: dict[str, Any]
    undoes: str | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    # The rest is known once the event is in the log.
    seq: int = 0
    hash: str = ""
    undone_seq: int = 0


def chained(previous_hash: str, row: dict[str, Any]) -> str:
    content = [previous_hash, *(row[name] for name in ("seq", "id", "kind", "at", "actor", "body", "undoes"))]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


class BatchDigest:
    """Ties a batch's content to the chain, in whatever order its pieces come."""

    def __init__(self) -> None:
        self._pieces: list[str] = []

    def add(self, part: str, number: int, data: bytes) -> bytes:
        self._pieces.append(f"{part} {number} {hashlib.sha256(data).hexdigest()}")
        return data

    @property
    def text(self) -> str:
        return hashlib.sha256("\n".join(sorted(self._pieces)).encode()).hexdigest()
