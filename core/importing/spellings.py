"""One spelling for each source and unit, since figures and ids are grouped by them."""

from ..arrays import Table, ascending_set, encoded, filled, texts
from ..model import UNITS, unit_key
from ..workspace import Workspace


def with_one_spelling(workspace: Workspace, people: Table) -> Table:
    """NORTH becomes North if the workspace, or another row, has it so."""
    for place, name in enumerate(people.column_names):
        if name in (*UNITS, "source") and filled(people[name]).any():
            written = people[name].unique().to_pylist()
            first: dict[str, str] = {}
            codes, stored = workspace.details.coded(name)
            in_use = stored.take(ascending_set(codes[workspace.state.live_versions()]))
            for value in (
                *in_use.to_pylist(),
                *sorted(written, key=lambda name: name.isupper() or name.islower()),
            ):
                first.setdefault(unit_key(value), value)
            if any(first[unit_key(value)] != value for value in written):
                codes, values = encoded(people[name])
                respelt = texts(first[unit_key(value)] for value in values.to_pylist())
                people = people.set_column(place, name, respelt.take(codes))
    return people
