"""The answers that a workspace keeps, so that next month's file asks nothing."""

from dataclasses import replace
from typing import Any

import xxhash

from ..intake.headings import words
from ..intake.sheet import Sheet
from ..model import Scale
from ..store.events import Event, Kind
from ..workspace import Workspace
from .request import Request


def _key(sheet: Sheet) -> str:
    """The same for all files with these headings."""
    return "layout:" + xxhash.xxh64_hexdigest(str(sorted(map(words, sheet.columns))).encode())


def with_remembered(workspace: Workspace, request: Request, sheet: Sheet) -> Request:
    """Adds earlier corrections of columns, scale and years, where the request makes none of its own."""
    remembered = workspace.settings.get(_key(sheet), {})
    taken = {tuple(words(heading)) for heading in request.columns.values()}
    columns = {
        n: h for n, h in remembered.get("columns", {}).items() if not h or tuple(words(h)) not in taken
    }
    scale = request.scale
    if scale is None and remembered.get("scale") and not request.columns.keys() & {"score", "probability"}:
        scale = Scale.named(remembered["scale"])
    return replace(
        request,
        columns=columns | request.columns,
        scale=scale,
        year_first=request.year_first or remembered.get("year_first"),
    )


def remember(workspace: Workspace, request: Request, sheet: Sheet, ids: str | None) -> list[Event]:
    """The event that keeps this import's answers, if any is new."""
    answers: dict[str, Any] = {"ids": ids, "date_order": request.date_order}
    # A yes is not kept: a spreadsheet may well have turned next month's dates round.
    year_first = "no" if request.year_first == "no" else None
    if request.columns or request.scale is not None or year_first:
        scale = None if request.scale is None else request.scale.word
        answers[_key(sheet)] = {"columns": request.columns, "scale": scale, "year_first": year_first}
    changed = {
        name: value for name, value in answers.items() if value and workspace.settings.get(name) != value
    }
    return [workspace.event(Kind.SETTING, changed)] if changed else []
