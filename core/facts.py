"""What only the site knows: database size, people, registrations, and earlier months' counts."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .clock import BACKLOG, NEVER, day_of
from .metrics.catalog import ENTERED_COUNTS, FACTS
from .model import UNITS, unit_key
from .period import BACKLOG_PERIOD, Period
from .problems import Problem
from .state.register import with_facts
from .store.events import Kind
from .team.roles import require_supervisor
from .workspace import Workspace

Facts = Mapping[Period, Mapping[str, int]]
Entries = Mapping[Period, Mapping[str, int | None]]
LARGEST = 10**12


def registrations_key(by: str, name: str) -> str:
    """The fact that holds one facility's, department's or registrar's registrations."""
    return f"TRP {by} {unit_key(name)}"


def look_up(facts: Facts, period: Period, name: str) -> int | None:
    if name in facts.get(period, {}):
        return facts[period][name]
    monthly = [facts.get(month, {}).get(name) for month in period.months]
    if not name.startswith("TRP"):
        return monthly[-1] if monthly else None
    return sum(filter(None, monthly)) if monthly and None not in monthly else None


def has_pairs(workspace: Workspace, period: Period) -> bool:
    return bool(workspace.state.pairs.within(period).any())


def entered_counts(workspace: Workspace, period: Period) -> list[Mapping[str, int]]:
    """Those of the period's months that stand on entered counts."""
    facts = workspace.register.facts
    return [facts[m] for m in period.months if "TEM" in facts.get(m, {}) and not has_pairs(workspace, m)]


def whole_span(workspace: Workspace) -> Period:
    day = workspace.state.pairs.day
    dated = day[(day != BACKLOG) & (day != NEVER)]
    days = [period.first for period, facts in workspace.register.facts.items() if "TEM" in facts]
    days += [int(np.min(dated)), int(np.max(dated))] if len(dated) else []
    return (
        Period(Period.month_of(min(days)).first, Period.month_of(max(days)).last) if days else BACKLOG_PERIOD
    )


def period_named(workspace: Workspace, text: str) -> Period:
    return whole_span(workspace) if text.strip().lower() == "all" else Period.parse(text)


def enter(workspace: Workspace, entries: Entries) -> None:
    """Saves all or none. A value of None takes an entry back."""
    require_supervisor(workspace, "change the monthly totals")
    workspace.catch_up()
    before = facts = workspace.register.facts
    for period, values in entries.items():
        facts = with_facts(facts, period, dict(values))
        for name, value in values.items():
            if value is not None and not 0 <= value <= LARGEST:
                raise Problem(f"{name} for {period.label} is a count, so it cannot be {value:,}.")
        if any(facts[period].get(name) != before.get(period, {}).get(name) for name in ENTERED_COUNTS):
            _check_counts(workspace, period, facts[period])
    for period in facts:
        size, people = look_up(facts, period, "EDS"), look_up(facts, period, "EPP")
        if size is not None and people is not None and people > size:
            raise Problem(
                f"For {period.label}, EPP ({people:,} people) would be above EDS ({size:,} records). "
                "Every person has a record, so check both."
            )
    changed = [period for period in entries if facts[period] != before.get(period, {})]
    bodies = [{"period": period.text, "values": dict(entries[period])} for period in changed]
    workspace.commit(lambda: [workspace.event(Kind.FACT, body) for body in bodies])


def _check_counts(workspace: Workspace, period: Period, facts: Mapping[str, int]) -> None:
    missing = [name for name in ENTERED_COUNTS if name not in facts]
    if len(missing) == len(ENTERED_COUNTS):
        return
    if len(period.months) != 1:
        raise Problem(f"Counts are entered a month at a time, and {period.label} is not one month.")
    if has_pairs(workspace, period):
        raise Problem(f"{period.label} has imported pairs, and its counts come from them.")
    if missing:
        raise Problem(
            f"The counts for {period.label} lack {', '.join(missing)}. Enter all six, with 0 for none."
        )
    if facts["TP"] + facts["FPMP"] + facts["IMP"] > facts["TEM"]:
        raise Problem(f"For {period.label}, TP, FPMP and IMP add up to more than TEM. They are parts of it.")


def read_count(text: str) -> int | None:
    text = text.strip()
    if re.fullmatch(r"-?[0-9]+([.,]0{1,2})?", text):
        return int(re.split("[.,]", text)[0])
    if re.fullmatch(r"-?[0-9]{1,3}([,. '\u00a0\u202f][0-9]{3})+", text):
        return int(re.sub(r"[^-0-9]", "", text))
    if text:
        raise Problem("a count must be a whole number")
    return None


def import_facts(workspace: Workspace, path: Path) -> int:
    """Reads a row a period, and returns how many periods it had."""
    from .intake.layout import best_columns
    from .intake.reading import read_sheet

    sheet = read_sheet(path)
    columns = best_columns("other", sheet.columns)
    units = {by: h for by, h in best_columns("record", sheet.columns).items() if by in UNITS}
    names = [name for name in (*FACTS, *ENTERED_COUNTS) if name in columns]
    if "period" not in columns or not names:
        raise Problem(
            f"{path.name} needs a Month column, and one or more of EDS, EPP, TRP and the six counts."
        )
    if sheet.overlong:
        raise Problem(f"{path.name}, row {sheet.overlong[0]}: it has more cells than there are headings.")
    cells = {heading: column.to_pylist() for heading, column in sheet.columns.items()}
    entries: dict[Period, dict[str, int | None]] = {}
    for place, row in enumerate(sheet.rows.tolist()):
        try:
            period = _read_period(cells[columns["period"]], place)
            values = {n: v for n in names if (v := read_count(cells[columns[n]][place])) is not None}
            if named := [(by, cells[h][place]) for by, h in units.items() if cells[h][place]]:
                if len(named) > 1 or set(values) - {"TRP"}:
                    raise Problem("a row for one facility, department or registrar holds only its TRP")
                values = {registrations_key(*named[0]): value for value in values.values()}
            if any(entries.get(period, {}).get(name, value) != value for name, value in values.items()):
                raise Problem("an earlier row gives this period another value")
        except Problem as error:
            raise Problem(f"{path.name}, row {row}: {str(error).rstrip('.')}.") from None
        entries.setdefault(period, {}).update(values)
    enter(workspace, entries)
    return len(entries)


def _read_period(column: list[str], place: int) -> Period:
    from .intake.dates import read_date

    text = column[place]
    # Excel turns 2026-03 into March 1, so the right order makes every row a month's first or last day.
    for order in ("mdy", "dmy"):
        days = [when and day_of(when) for when in (read_date(cell, order) for cell in column)]
        edges = all(day is None or day in vars(Period.month_of(day)).values() for day in days)
        if (day := days[place]) is not None and edges:
            return Period.month_of(day)
    if re.fullmatch(r"[A-Za-z]{3,9}[ -]\d\d(\d\d)?|\d\d?/\d{4}", text):
        when = read_date(f"1/{text}" if "/" in text else f"1 {text}", "dmy")
        if when:
            return Period.month_of(day_of(when))
    return Period.parse(text)
