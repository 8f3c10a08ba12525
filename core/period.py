"""A span of whole days, or the backlog."""

import calendar
import re
from dataclasses import dataclass
from datetime import date

from .clock import BACKLOG, date_of, day_of
from .problems import Problem

YEARS = range(1900, 2200)


@dataclass(frozen=True, order=True)
class Period:
    first: int
    last: int

    @classmethod
    def months_from(cls, index: int, count: int = 1) -> "Period":
        """`index` is year * 12 + month - 1."""
        starts = [day_of(date(month // 12, month % 12 + 1, 1)) for month in (index, index + count)]
        return cls(starts[0], starts[1] - 1)

    @classmethod
    def month_of(cls, day: int) -> "Period":
        return cls.months_from(_month_index(day))

    @classmethod
    def parse(cls, text: str) -> "Period":
        text = text.strip().lower()
        if text == "backlog":
            return BACKLOG_PERIOD
        found = re.fullmatch(r"(\d{4})(?:-(0?[1-9]|1[0-2])|-?q([1-4]))?", text)
        if found and int(found[1]) in YEARS:
            january = int(found[1]) * 12
            if found[3]:
                return cls.months_from(january + 3 * (int(found[3]) - 1), 3)
            return cls.months_from(january + int(found[2]) - 1) if found[2] else cls.months_from(january, 12)
        try:
            first, last = (date.fromisoformat(part.strip()) for part in text.split(".."))
        except ValueError:
            first = last = date.min
        if first.year not in YEARS or last.year not in YEARS:
            raise Problem(
                f"'{text}' is not a period. Write 2026-03, 2026-Q1, 2026, 2026-01-15..2026-02-14 or backlog."
            )
        if last < first:
            raise Problem(f"The period {text} ends before it begins. Put the earlier day first.")
        return cls(day_of(first), day_of(last))

    @property
    def is_backlog(self) -> bool:
        return self.first == BACKLOG

    @property
    def months(self) -> list["Period"]:
        """Its months, if it is made of whole ones."""
        if self.is_backlog or date_of(self.first).day != 1 or date_of(self.last + 1).day != 1:
            return []
        return [Period.months_from(i) for i in range(_month_index(self.first), _month_index(self.last) + 1)]

    @property
    def previous(self) -> "Period | None":
        """The span of equal length that ends the day before."""
        if self.is_backlog:
            return None
        if count := len(self.months):
            return Period.months_from(_month_index(self.first) - count, count)
        return Period(2 * self.first - self.last - 1, self.first - 1)

    def trailing_months(self, count: int) -> list["Period"]:
        end = _month_index(self.last) + 1
        return [Period.months_from(index) for index in range(end - count, end)]

    @property
    def text(self) -> str:
        """What `parse` reads."""
        if self.is_backlog:
            return "backlog"
        start, count = date_of(self.first), len(self.months)
        if count == 1:
            return f"{start:%Y-%m}"
        if count == 3 and start.month % 3 == 1:
            return f"{start.year}-Q{start.month // 3 + 1}"
        return str(start.year) if count == 12 and start.month == 1 else f"{start}..{date_of(self.last)}"

    @property
    def label(self) -> str:
        if self.is_backlog:
            return "Opening backlog"
        start, end = date_of(self.first), date_of(self.last)
        if len(self.months) == 1:
            return f"{calendar.month_name[start.month]} {start.year}"
        if ".." not in self.text:
            return " ".join(reversed(self.text.split("-")))
        if self.months:
            return f"{start:%B %Y} to {end:%B %Y}"
        return f"{start:%b} {start.day}, {start.year} to {end:%b} {end.day}, {end.year}"


BACKLOG_PERIOD = Period(BACKLOG, BACKLOG)


def _month_index(day: int) -> int:
    when = date_of(day)
    return when.year * 12 + when.month - 1
