"""Dates and times as people and programs write them."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, by_value, encoded, filled, matches, numbers, pc, texts, whole
from ..clock import BACKLOG, DAY, NEVER, NO_TIME, SECOND, day_of
from ..period import YEARS
from ..problems import Problem, Question
from ..zones import instants, offsets

ORDERS = {"mdy": "Month first: 03/04/2026 is March 4", "dmy": "Day first: 03/04/2026 is 3 April"}
YEAR_FIRST = {"yes": "Yes: 26-03-04 is March 4, 2026", "no": "No: the year comes last"}
UNREADABLE = NEVER - 1
FURTHEST_AHEAD = 3660  # days; this machine's clock may be behind, but not by more

_MONTHS = {name.lower(): n for n in range(1, 13) for name in (calendar.month_name[n], calendar.month_abbr[n])}
_MONTHS["sept"] = 9
_NUMERIC = re.compile(r"(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d{2})", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})|(\d{4})(\d\d)(\d\d)(?:\.0)?", re.ASCII)
_PACKED = re.compile(r"(\d?\d)(\d\d)((?:19|20)\d\d)", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_EXCEL_EPOCH = date(1899, 12, 30)
_DATE_THEN_TIME = r"^(?P<date>.*?)(?:,?[ T_]+(?:at )?(?P<time>\d{1,2}(?::\d\d| ?[AaPp][Mm]).*))?$"
# Times as HL7, SAS, Oracle and the 24-hour clock write them, and their usual spelling.
_RESPELT = (
    (r"^(\d{8})T?(\d\d)(\d\d)([Z+-].*)?$", r"\1 \2:\3\4"),
    (r"^(\d{8})T?(\d\d)(\d\d)(\d\d[Z+.-].*|\d\d)$", r"\1 \2:\3:\4"),
    (r"^(\d\d[A-Za-z]{3}\d+):", r"\1 "),
    (r"^(\S+[-/]\S+) (\d\d?)\.(\d\d)\.", r"\1 \2:\3:"),
    (r"^(\S+[-/]\S+[-/]\S+) (\d\d)(\d\d)$", r"\1 \2:\3"),
)
_TIME = re.compile(
    r"(\d{1,2})(?::(\d\d))?(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?"
    r"(?:(z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?|([ecmp])([sd])t)",
    re.ASCII,
)


def _day_and_month(text: str) -> tuple[int, int, str] | None:
    """The two numbers of a date whose order its spelling does not give, and its year."""
    found = _NUMERIC.fullmatch(text) or _PACKED.fullmatch(text)
    return (int(found[1]), int(found[2]), found[3]) if found and not _year_first(text) else None


def _year_first(text: str) -> date | None:
    found = _YEAR_FIRST.fullmatch(text)
    return _date(*(int(part) for part in found.groups() if part)) if found else None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1800 <= year < YEARS.stop else None
    except ValueError:
        return None


def _dated(year: str, month: int, day: int, birth: bool) -> date | None:
    if len(year) != 2:
        return _date(int(year), month, day)
    # Nobody is born in the future; other dates may be a little ahead of this machine's clock.
    latest = date.today() + timedelta(days=0 if birth else FURTHEST_AHEAD)
    recent = _date(2000 + int(year), month, day)
    return recent if recent and recent <= latest else _date(1900 + int(year), month, day)


@lru_cache(4096)
def read_date(text: str, order: str = "mdy", birth: bool = False) -> date | None:
    if when := _year_first(text):
        return when
    if unordered := _day_and_month(text):
        first, second, year = unordered
        if order == "ymd":
            return _dated(f"{first:02}", second, int(year), birth) if len(year) == 2 else None
        return _dated(year, first, second, birth) if order == "mdy" else _dated(year, second, first, birth)
    if re.fullmatch(r"[0-7]\d{4}(\.\d+)?", text, re.ASCII):
        return _EXCEL_EPOCH + timedelta(days=int(text[:5])) if text[0] != "0" else None
    parts = re.findall(
        r"[a-z]+|[0-9]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _WEEKDAY.sub("", text.lower()))
    )
    months, figures = [_MONTHS[p] for p in parts if p in _MONTHS], [p for p in parts if p.isdigit()]
    if len(parts) != 3 or len(months) != 1 or len(figures) != 2:
        return None
    day, year = reversed(figures) if len(figures[0]) == 4 else figures
    return _dated(year, months[0], int(day), birth) if len(day) <= 2 and len(year) in (2, 4) else None


def _read_time(text: str) -> tuple[int, int]:
    """Microseconds into the day (negative if unreadable), and the offset from UTC if one is given."""
    found = _TIME.fullmatch(text.lower())
    if not found:
        return (-1 if text else 0), NO_TIME
    hours, minutes, seconds, fraction, half, utc, sign, east_hours, east_minutes, coast, season = (
        found.groups()
    )
    hour, minute, second = int(hours), int(minutes or 0), int(seconds or 0)
    if hour > (12 if half else 23) or minute > 59 or second > 59:
        return -1, NO_TIME
    hour = hour % 12 + 12 * (half == "p") if half else hour
    clock = (hour * 3600 + minute * 60 + second) * SECOND + int((fraction or "")[:6].ljust(6, "0"))
    if coast:
        return clock, (-5 - "ecmp".index(coast) + (season == "d")) * 3600 * SECOND
    if sign:
        return clock, int(f"{sign}1") * (int(east_hours) * 3600 + int(east_minutes or 0) * 60) * SECOND
    return clock, 0 if utc else NO_TIME


def _split(distinct: Texts) -> tuple[Texts, Texts]:
    distinct = pc.replace_substring(pc.replace_substring(distinct, "\u202f", " "), "\u00a0", " ")
    if pc.all(pc.match_substring_regex(distinct, r"^\d{4}-\d\d-\d\d([ T]\d|$)|^$"), min_count=0).as_py():
        return pc.utf8_slice_codeunits(distinct, 0, 10), pc.utf8_slice_codeunits(distinct, 11)
    for written, usual in _RESPELT:
        distinct = pc.replace_substring_regex(distinct, written, usual)
    parts = pc.extract_regex(distinct, _DATE_THEN_TIME)
    return parts.field("date"), parts.field("time")


def _suggest_year_first(ends: dict[str, tuple[int, int]], among: int, birth: bool) -> bool:
    """By each date's first and last number. Only a column that a year in front would explain is queried."""
    recent = () if birth else range(date.today().year % 100 - 5, date.today().year % 100 + 2)
    if not birth and any(first <= 31 and first not in recent for first, _ in ends.values()):
        return False
    telling = sum(
        first != last and (first > 31 or (first in recent and ("-" in text or last not in recent)))
        for text, (first, last) in ends.items()
    )
    return telling > among / 4


@dataclass
class DateReader:
    file: str
    zone: str
    order: str | None = None  # the user's answer, for columns whose values do not settle it
    year_first: str | None = None  # likewise
    relied_on: str = ""  # a column that needed the answer
    settled: set[str] = field(default_factory=set)  # the orders that columns showed by their values

    def _year_leads(self, dates: list[str], heading: str, birth: bool) -> bool:
        """In dates of three two-digit numbers, such as 26-03-04."""
        short = {text: d for text in dates if (d := _day_and_month(text)) and len(d[2]) == 2 and d[0] + d[1]}
        fitting = {text: (d[0], int(d[2])) for text, d in short.items() if read_date(text, "ymd", birth)}
        if not fitting or len(fitting) < len(short) / 2:
            return False
        if self.year_first is None and _suggest_year_first(fitting, len(short), birth):
            text = f"{self.file}, column {heading}, has dates such as 26-03-04. Does the year come first?"
            raise Question(text, "year-first", YEAR_FIRST)
        return self.year_first == "yes"

    def _order(self, dates: list[str], heading: str, birth: bool = False) -> str:
        if self._year_leads(dates, heading, birth):
            return "ymd"
        unordered = [found for text in dates if (found := _day_and_month(text))]
        votes = {
            "mdy": sum(first <= 12 < second <= 31 for first, second, _ in unordered),
            "dmy": sum(second <= 12 < first <= 31 for first, second, _ in unordered),
        }
        lead = max(votes, key=votes.__getitem__)
        # A few dates the other way round are slips; many mean that the column mixes two conventions.
        if votes[lead] > 4 * min(votes.values()):
            self._refuse_half_converted(dates, len(unordered) - votes[lead], heading)
            self.settled.add(lead)
            return lead
        if not any(votes.values()) and not any(
            0 < a <= 12 and 0 < b <= 12 and a != b for a, b, _ in unordered
        ):
            return "mdy"
        if self.order is None:
            trouble = "has dates both ways round" if votes[lead] else "could be read month first or day first"
            raise Question(f"{self.file}, column {heading}, {trouble}. Which is right?", "date-order", ORDERS)
        self.relied_on = heading
        return self.order

    def _refuse_half_converted(self, dates: list[str], unsettled: int, heading: str) -> None:
        """Excel converts the dates that fit its own order, and leaves the rest as text."""
        converted = [when for text in dates if not unsettled and (when := _year_first(text))]
        if 3 <= len(converted) <= len(dates) - 3 and all(when.day <= 12 for when in converted):
            raise Problem(
                f"{self.file}, column {heading}: a spreadsheet "
                "seems to have converted only the dates up to the "
                "12th, and may have swapped their day and month. "
                "Export the file again, and import it unopened."
            )

    def doubt_remembered_order(self) -> None:
        if self.relied_on and self.settled - {self.order}:
            text = (
                f"{self.file} writes its dates in another order than earlier "
                f"files did. Which is right for column {self.relied_on}?"
            )
            raise Question(text, "date-order", ORDERS)

    def plain_dates(self, columns: Sequence[Texts], heading: str, birth: bool) -> list[Texts]:
        """ISO dates, with anything that is no date left as written. The columns share one order."""
        codes, distinct = encoded(pa.chunked_array(columns))
        if matches(distinct, r"^(\d{4}-\d\d-\d\d)?$").all():
            return list(columns)
        dates, _ = _split(distinct)
        date_codes, distinct_dates = encoded(dates)
        spellings = distinct_dates.to_pylist()
        order = self._order(spellings, heading, birth)
        read = [read_date(text, order, birth) for text in spellings]
        iso = pa.array([when and when.isoformat() for when in read], pa.string()).take(date_codes)
        plain = whole(pc.coalesce(iso, distinct))
        return [plain.take(part) for part in np.split(codes, np.cumsum([len(c) for c in columns])[:-1])]

    def moments(self, column: Texts, heading: str) -> tuple[Array, Array]:
        """Each cell's day (NEVER if empty, else perhaps BACKLOG or UNREADABLE) and its instant."""
        codes, distinct = encoded(column)
        dates, times = _split(distinct)
        order = self._order(pc.unique(dates).to_pylist(), heading)

        def read_day(text: str) -> int:
            if when := read_date(text, order):
                return day_of(when) if when.year in YEARS else UNREADABLE
            return {"": NEVER, "backlog": BACKLOG}.get(text.lower(), UNREADABLE)

        day = by_value(dates, read_day, np.int64)
        clock, offset = by_value(times, _read_time, np.int64).reshape(-1, 2).T
        serial = pc.extract_regex(dates, r"^\d{5}(?P<fraction>\.\d+)$").field("fraction").fill_null("")
        if (timed := filled(serial)).any():
            clock[timed] = np.round(numbers(serial.filter(timed).cast(pa.float64())) * 86_399.999) * SECOND
        day[clock < 0] = UNREADABLE
        real = (day > BACKLOG) & (day < UNREADABLE)
        zoned = real & (offset != NO_TIME)
        wall = np.where(real, day, 0) * DAY + clock
        instant = np.where(real, instants(wall, self.zone), NO_TIME)
        if zoned.any():
            instant[zoned] = wall[zoned] - offset[zoned]
            day[zoned] = (instant[zoned] + offsets(instant[zoned], self.zone)) // DAY
        return day.astype(np.int32)[codes], instant[codes]


def joined_dates(days: Texts, months: Texts, years: Texts) -> Texts:
    """A birth date that stands in three columns. An incomplete one stays as written, year first."""

    def join(text: str) -> str:
        year, month, day = (part.removesuffix(".0") for part in text.split("\x1f"))
        number = _MONTHS.get(month.lower()) or (int(month) if re.fullmatch("[0-9]{1,2}", month) else 0)
        complete = re.fullmatch("[0-9]{1,2}", day) and re.fullmatch("([0-9]{2}){1,2}", year)
        when = _dated(year, number, int(day), True) if complete else None
        parts = ("?" if part in ("", "-9") else part for part in (year, month, day))
        return when.isoformat() if when else "-".join(parts).replace("?-?-?", "")

    codes, distinct = encoded(pc.binary_join_element_wise(years, months, days, "\x1f"))
    return texts(map(join, distinct.to_pylist())).take(codes)
