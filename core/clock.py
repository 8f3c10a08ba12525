"""Days count from 1970-01-01, and instants are microseconds from then in UTC."""

import time
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

BACKLOG = -(2**30)
NEVER = 2**30
NO_TIME = -(2**62)
SECOND = 1_000_000
DAY = 86_400 * SECOND
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now() -> int:
    return time.time_ns() // 1000


def day_of(when: date) -> int:
    return when.toordinal() - _EPOCH.toordinal()


def date_of(day: int) -> date:
    return date.fromordinal(int(day) + _EPOCH.toordinal())


def day_text(day: int) -> str:
    return {BACKLOG: "backlog", NEVER: ""}[day] if abs(day) == NEVER else date_of(day).isoformat()


def local(instant: int, zone: str) -> datetime:
    return (_EPOCH + timedelta(microseconds=int(instant))).astimezone(ZoneInfo(zone))


def time_text(instant: int, zone: str) -> str:
    return f"{local(instant, zone):%Y-%m-%d %H:%M}"


def midnight(day: int, zone: str) -> int:
    start = datetime.combine(date_of(day), datetime.min.time(), ZoneInfo(zone))
    return (start - _EPOCH) // timedelta(microseconds=1)


def offset_at(moment: int, zone: str, on_the_wall: bool) -> int:
    """Microseconds ahead of UTC at an instant, or at a reading of the zone's own clocks."""
    when = (
        (_EPOCH + timedelta(microseconds=moment)).replace(tzinfo=ZoneInfo(zone))
        if on_the_wall
        else local(moment, zone)
    )
    return (when.utcoffset() or timedelta()) // timedelta(microseconds=1)


def today(zone: str) -> int:
    return day_of(local(now(), zone))
