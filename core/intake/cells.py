"""What a row says about its pair: date, origin, score and decision."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Texts, blanks, filled, matches, numbers, pc
from ..clock import BACKLOG, NEVER, NO_TIME, today
from ..model import Origin, Scale, Verdict
from ..problems import Problem, Question
from . import values
from .dates import FURTHEST_AHEAD, UNREADABLE, DateReader
from .faults import Faults
from .layout import SCORE_FIELDS
from .sheet import Sheet

_DATE_FORMS = "write it like 2026-03-04, 3/4/2026 or 4-Mar-2026"
_DEFAULT_SCALES = {"probability": Scale.PROBABILITY, "weight": Scale.WEIGHT, "score": Scale.RANK}


@dataclass
class Cells:
    """A row each. NEVER, NO_TIME, NO_ORIGIN and NaN stand for empty cells."""

    day: Array
    origin: Array
    score: Array  # in the units of its column
    merged: Array
    verdict: Array
    decided: Array
    reviewer: Texts
    reason: Texts
    note: Texts

    def take(self, rows: Array) -> "Cells":
        return Cells(**{name: column.take(rows) for name, column in vars(self).items()})


def refine(columns: dict[str, str], sheet: Sheet, chosen: set[str]) -> None:
    """Settles the headings whose meaning shows only in their values."""
    for name in SCORE_FIELDS[1:]:
        if any(better in columns for better in SCORE_FIELDS[: SCORE_FIELDS.index(name)]):
            columns.pop(name, None)
    if "status" in columns and "verdict" not in columns and "verdict" not in chosen:
        status = sheet.columns[columns["status"]]
        # "Duplicate" alone may be the EMPI's claim. Beside "Not a duplicate" it is someone's verdict.
        in_words = numbers(pc.utf8_length(status)) > len("false")
        if (in_words & (values.read_verdicts(status) == int(Verdict.FALSE))).any():
            columns["verdict"] = columns["status"]
    names = [columns.get(f"name_{side}", "") for side in "ab"]
    if (
        all(names)
        and "id_a" not in columns
        and all(matches(sheet.columns[n], r"^(\S*\d\S*)?$").all() for n in names)
    ):
        columns |= {
            f"id_{side}": columns.pop(f"name_{side}") for side in "ab"
        }  # Patient 1 and Patient 2 hold numbers


def read_scores(
    sheet: Sheet, columns: dict[str, str], scale: Scale | None, faults: Faults
) -> tuple[Array, Scale]:
    name = next((name for name in SCORE_FIELDS if name in columns), None)
    if name is None:
        return np.full(len(sheet), np.nan), scale or Scale.RANK
    heading = columns[name]
    score, percent, unreadable = values.read_numbers(sheet.columns[heading], sheet.name, heading)
    faults.add(
        unreadable, heading, "the score is not a number; correct it, or say that this column is not the score"
    )
    if scale is None:
        scale = Scale.PERCENT if name == "score" and percent.any() else _DEFAULT_SCALES[name]
    if scale == Scale.PROBABILITY and percent.any():
        score = np.where(percent, np.round(score / 100, 15), score)
    if scale in (Scale.PROBABILITY, Scale.PERCENT):
        top = 1 if scale == Scale.PROBABILITY else 100
        cause = f"a {scale.word} must be from 0 to {top}; correct it, or choose another scale for the score"
        faults.add((score < 0) | (score > top), heading, cause)
    elif scale == Scale.RANK:
        faults.add(np.isinf(score), heading, "the score is infinite; correct it, or leave it empty")
    return score, scale


def check_threshold(threshold: float, scale: Scale, file: str) -> None:
    top = {Scale.PROBABILITY: 1, Scale.PERCENT: 100}.get(scale)
    if np.isnan(threshold) or (top and not 0 <= threshold <= top):
        raise Problem(
            f"The scores in {file} are on the {scale.word} scale, and {threshold:g} is no threshold on it."
        )


def read_cells(
    sheet: Sheet, columns: dict[str, str], score: Array, origin: Origin, dates: DateReader, faults: Faults
) -> Cells:
    rows = len(sheet)

    def text(name: str) -> Texts:
        return sheet.columns[columns[name]] if name in columns else blanks(rows)

    def moments(name: str) -> tuple[Array, Array]:
        if name not in columns:
            return np.full(rows, NEVER, np.int32), np.full(rows, NO_TIME)
        day, instant = dates.moments(text(name), columns[name])
        unreadable = (day == UNREADABLE) | ((day == BACKLOG) & (name != "date"))
        if unreadable.any():
            day[unreadable] = NEVER
            faults.add(
                unreadable & ~values.no_value(text(name)) & ~matches(text(name), "9999"),
                columns[name],
                f"this is not a date; {_DATE_FORMS}",
            )
        return day, instant

    origins, verdicts = np.full(rows, values.NO_ORIGIN, np.int8), np.zeros(rows, np.int8)
    if "origin" in columns:
        origins = values.read_origins(text("origin"))
        cause = "the origin is not one of algorithm, reported, audit and linked"
        faults.add(origins == values.UNKNOWN, columns["origin"], cause)
    if "status" in columns:
        # Another status says "not auto-linked", which must not be filled from a group's first row.
        origins[(origins == values.NO_ORIGIN) & filled(text("status"))] = origin
        origins[values.auto_linked(text("status"))] = Origin.LINKED
    if "verdict" in columns:
        verdicts = values.read_verdicts(text("verdict"))
        automatic = values.auto_linked(text("verdict"))
        origins[automatic] = Origin.LINKED
        # A status has other words too, for the stages before a verdict.
        lenient = columns["verdict"] == columns.get("status")
        verdicts[(verdicts == values.UNKNOWN) & (automatic | lenient)] = Verdict.NONE
        cause = "the verdict is not one that we know; write true, false or indeterminate, or leave it empty"
        faults.add(verdicts == values.UNKNOWN, columns["verdict"], cause)
    day, merged, decided = moments("date")[0], moments("closed")[0], moments("decided")[1]
    far = (day != NEVER) & (day > today(dates.zone) + FURTHEST_AHEAD)
    faults.add(far, columns.get("date", ""), "the date is more than ten years ahead; correct its year")
    return Cells(
        day, origins, score, merged, verdicts, decided, text("reviewer"), text("reason"), text("note")
    )


def read_day(text: str, zone: str) -> int:
    """A day that the user typed as an option."""
    typed = pc.utf8_trim_whitespace([text])
    try:
        day = DateReader("The date", zone).moments(typed, text)[0][0]
    except Question:
        raise Problem(f"'{text}' could be read in two ways. Write it like 2026-03-04.") from None
    if day == UNREADABLE or not filled(typed)[0]:
        raise Problem(f"'{text}' is not a date. Write it like 2026-03-04.")
    if day > today(zone) + FURTHEST_AHEAD:
        raise Problem(f"{text} is more than ten years ahead. Correct its year.")
    return int(day)
