"""One person's choices on one computer. No patient data is kept here."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

import platformdirs

from ...core.files import replacing
from ...core.problems import Problem

KEYS = {
    "true": ("True match", "T"),
    "false": ("False match", "F"),
    "indeterminate": ("Indeterminate", "I"),
    "skip": ("Skip", "S"),
    "back": ("Back", "B"),
    "undo": ("Undo", "U"),
    "redo": ("Redo", "R"),
    "note": ("Write a note", "N"),
    "copy_a": ("Copy the left id", "C"),
    "copy_b": ("Copy the right id", "V"),
    "reveal": ("Show SSNs", "X"),
    "score": ("Hide or show the score", "H"),
    "overlay": ("Flag an overlay", "O"),
    "related": ("Open a related pair", "G"),
    "queue": ("Change the queue", "Q"),
}
REASON_KEYS = (*"1234567890-", "=")
TEXT_SIZES = range(8, 21)
MOST_RECENT = 8


def _path() -> Path:
    return platformdirs.user_config_path("MatchDesk", appauthor=False) / "preferences.json"


@dataclass
class Preferences:
    recent: list[str] = field(default_factory=list)
    theme: str = "system"
    text_size: int = 10
    keys: dict[str, str] = field(default_factory=dict)
    field_order: list[str] = field(default_factory=list)
    hide_score: bool = False

    @classmethod
    def load(cls) -> "Preferences":
        with contextlib.suppress(OSError, ValueError, TypeError):
            saved, defaults = json.loads(_path().read_text("utf-8")), cls()
            usable = [
                f.name
                for f in fields(cls)
                if f.name in saved and type(saved[f.name]) is type(getattr(defaults, f.name))
            ]
            return cls(**{name: saved[name] for name in usable})
        return cls()

    def save(self) -> None:
        with contextlib.suppress(OSError, Problem):  # a locked-down profile must not stop the work
            _path().parent.mkdir(parents=True, exist_ok=True)
            with replacing(_path()) as draft:
                draft.write_text(json.dumps(asdict(self), indent=1), "utf-8")

    def key(self, action: str) -> str:
        return self.keys.get(action, KEYS[action][1])

    def opened(self, address: str) -> None:
        self.recent = list(dict.fromkeys((address, *self.recent)))[:MOST_RECENT]
        self.save()
