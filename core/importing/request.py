"""What the user asks of an import, and what it did."""

from dataclasses import dataclass, field
from pathlib import Path

from ..clock import time_text
from ..intake.sheet import BadRow
from ..model import Origin, Record, Scale
from ..state.register import Register
from ..wording import counted

IMPORT_HEADINGS = ("Import", "When", "By", "File", "Kind", "Rows", "Left out", "Status")


def import_rows(register: Register) -> list[list[str]]:
    return [
        [
            str(entry.number + 1),
            time_text(entry.event.at, register.zone),
            register.person(entry.event.actor),
            entry.event.body["file"],
            entry.kind,
            f"{entry.event.body['rows']:,}",
            f"{entry.event.body.get('left_out', 0):,}",
            "Withdrawn" if entry.withdrawn else "In use",
        ]
        for entry in register.imports
    ]


@dataclass(frozen=True)
class Request:
    file: Path
    records: Path | None = None
    origin: Origin = Origin.ALGORITHM
    date: str | None = None
    complete: bool = False
    threshold: float | None = None
    scale: Scale | None = None
    columns: dict[str, str] = field(default_factory=dict)
    skip_bad_rows: bool = False
    # The answers to a `Question`, by its option's name.
    sheet: str | None = None
    date_order: str | None = None
    year_first: str | None = None
    ids: str | None = None
    leading_zeros: str | None = None
    repeated_groups: str | None = None


@dataclass
class Outcome:
    pairs: int = 0
    new: int = 0
    known: int = 0
    already_decided: int = 0
    verdicts: int = 0
    overruled: int = 0
    linked: int = 0
    closed: int = 0
    without_details: int = 0
    left_out: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    repeated: bool = False
    first_pair: tuple[Record, Record] | None = None

    def sentences(self) -> list[str]:
        if self.repeated:
            return ["This file was imported before with the same options, so nothing changes."]
        lines = [
            f"{counted(self.pairs, 'pair')}: {self.new:,} new, {self.known:,} already known, "
            f"{self.already_decided:,} of those already decided."
        ]
        extras = (
            (self.verdicts, "verdict", "from the file."),
            (
                self.overruled,
                "pair",
                "did not take the file's verdict, as another one is as recent or disputes it.",
            ),
            (self.linked, "pair", "auto-linked by the EMPI, and so not queued."),
            (self.closed, "earlier pair", "closed, as no longer on the EMPI's list."),
            (self.without_details, "record", "not in the records file."),
            (self.left_out, "row", "left out."),
        )
        if self.columns and not self.columns.keys() & {"id", "id_a"}:
            lines.append("No id column was recognized, so the records got ids made from their details.")
        return lines + [f"{counted(count, noun)} {rest}" for count, noun, rest in extras if count]
