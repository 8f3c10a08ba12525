"""Which stored record each of a file's ids means, and the two doubts that only the user can settle."""

import numpy as np
import pyarrow as pa

from ..arrays import (
    Array,
    Table,
    Texts,
    blanks,
    encoded,
    filled,
    numbers,
    pc,
    positions,
    whole,
)
from ..problems import Problem, Question
from ..state import identity
from ..wording import counted
from ..workspace import Workspace
from .spellings import with_one_spelling

ID_CHOICES = {
    "shared": "Shared: an id means the same record at every facility",
    "per-facility": "Per facility: each facility numbers its own patients",
}
ZERO_CHOICES = {
    "restore": "They are the same records: use the known ids",
    "keep": "They are different records: keep the ids as written",
}


def _facilities(people: Table) -> Texts:
    return whole(people["facility"]) if "facility" in people.column_names else blanks(people.num_rows)


def keys_of(people: Table, per_facility: bool) -> Texts:
    source = identity.sources(whole(people["source"]), _facilities(people), per_facility)
    return whole(identity.keys(source, whole(people["id"])))


def without_source(people: Table) -> Array:
    return ~filled(people["source"]) & ~filled(_facilities(people))


def ids_answer(workspace: Workspace, given: str | None) -> str | None:
    remembered = workspace.settings.get("ids")
    if given and remembered and given != remembered and workspace.register.live_imports:
        raise Problem(
            f"This workspace's ids are {remembered}, and its pairs rest on that. "
            f"To make them {given}, withdraw its imports first or start a new workspace."
        )
    return given or remembered


def record_numbers(workspace: Workspace, people: Table) -> Array:
    state = workspace.state
    return identity.record_numbers(
        keys_of(people, state.per_facility), workspace.details.keys(), state.versions.record
    )


def ask_about_facilities(workspace: Workspace, people: Table, record: Array, file: str) -> None:
    """Asks, the first time that one id with no source stands under two facilities."""
    facility = _facilities(people)
    counts = filled(facility) & ~filled(people["source"])
    if not counts.any():
        return
    state, details = workspace.state, workspace.details
    stored = state.live_versions() & filled(details.column("facility"))
    names, _ = encoded(pa.chunked_array([details.column("facility").filter(stored), facility.filter(counts)]))
    records = np.concatenate((state.versions.record[stored], record[counts]))
    one = np.empty(records.max() + 1, names.dtype)
    one[records] = names
    if (one[records] != names).any():
        raise Question(
            f"In {file}, an id appears under one facility that is also known under another. "
            "Do your facilities share one set of ids?",
            "ids",
            ID_CHOICES,
        )


def identified(workspace: Workspace, people: Table, zeros: str | None, file: str) -> tuple[Table, Array]:
    """The people as the workspace spells them, and the record of each."""
    people = with_one_spelling(workspace, people)
    record = record_numbers(workspace, people)
    if zeros != "keep" and (ids := _with_zeros(workspace, people, record, zeros, file)) is not None:
        people = people.set_column(people.column_names.index("id"), "id", ids)
        record = record_numbers(workspace, people)
    return people, record


def _with_zeros(
    workspace: Workspace, people: Table, record: Array, answer: str | None, file: str
) -> Texts | None:
    """Queries ids that differ from known ones only by leading zeros, which a spreadsheet drops."""
    state = workspace.state
    if not workspace.register.live_imports:
        return None
    ids, known = whole(people["id"]), workspace.details.column("id")
    live, in_file = np.zeros((2, max(len(state.records), record.max(initial=0) + 1)), bool)
    live[state.versions.record[state.live_versions()]] = in_file[record] = True
    unknown = np.flatnonzero(~live[record])
    # A file that has both spellings means two records by them.
    candidates = state.records.version[np.flatnonzero(live & ~in_file)]
    if not len(unknown) or not (_padded(ids.take(unknown)).any() or _padded(known.take(candidates)).any()):
        return None
    source = identity.sources(whole(people["source"]), _facilities(people), state.per_facility)
    stripped = identity.keys(
        workspace.details.sources().take(candidates), pc.utf8_ltrim(known.take(candidates), "0")
    )
    found = np.full(len(ids), -1)
    found[unknown] = positions(identity.keys(source, pc.utf8_ltrim(ids, "0")).take(unknown), stripped)
    if (found < 0).all():
        return None
    if answer is None:
        raise Question(
            f"{file} has {counted(len(np.unique(found[found >= 0])), 'id')} "
            "that this workspace knows with more or "
            "fewer leading zeros. Spreadsheets drop those. Are they the same records?",
            "leading-zeros",
            ZERO_CHOICES,
        )
    codes, _ = encoded(stripped)
    if (np.bincount(codes)[codes[found[found >= 0]]] > 1).any():
        raise Problem(
            f"{file} has an id that could be either of two known ones once its zeros are put back. "
            "Export the file again, and keep the id column as text."
        )
    return pc.if_else(found >= 0, known.take(candidates[np.maximum(found, 0)]), ids)


def _padded(ids: Texts) -> Array:
    return numbers(pc.and_(pc.starts_with(ids, "0"), pc.ascii_is_decimal(ids)))
