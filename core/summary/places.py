"""Where and by whom records were made."""

import re
from datetime import date

import numpy as np

from ..arrays import Array
from ..clock import NEVER, day_of
from ..workspace import Workspace


def values_of(workspace: Workspace, field: str) -> tuple[Array, list[str]]:
    codes, distinct = workspace.details.coded(field)
    return codes, distinct.to_pylist()


def versions_at(workspace: Workspace, field: str, value: str) -> Array:
    codes, names = values_of(workspace, field)
    return codes == (names.index(value) if value in names else -1)


def created_days(workspace: Workspace) -> Array:
    """For each version, or NEVER."""

    def read(text: str) -> int:
        try:
            return day_of(date.fromisoformat(text)) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else NEVER
        except ValueError:
            return NEVER

    def days() -> Array:
        codes, texts = values_of(workspace, "created")
        return np.array([read(text) for text in texts], np.int32)[codes]

    return workspace.details.remembered("created days", days)


def newer_versions(workspace: Workspace) -> Array:
    """Each pair's newer record: by creation date, or else the one with the higher id."""
    state = workspace.state
    a, b = state.records.version[state.pairs.a], state.records.version[state.pairs.b]
    created = created_days(workspace)
    first, second = created[a], created[b]
    a_newer = first > second
    undated = np.flatnonzero((first == second) | (first == NEVER) | (second == NEVER))
    a_newer[undated] = workspace.details.id_above(a[undated], b[undated])
    return np.where(a_newer, a, b)


def overlaps(workspace: Workspace) -> dict[bool, Array]:
    """Under True, the pairs across two facilities; under False, those within one."""
    state = workspace.state
    codes, names = values_of(workspace, "facility")
    a, b = (codes[state.records.version[side]] for side in (state.pairs.a, state.pairs.b))
    blank = names.index("") if "" in names else -1
    known = (a != blank) & (b != blank)
    return {True: known & (a != b), False: known & (a == b)}
