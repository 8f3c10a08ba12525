"""What the window does on its other threads. None of it imports Qt, which is not safe to share with them."""

from importlib import import_module

from ...core.period import Period
from ...core.review.groups import prepare_surroundings
from ...core.review.selection import Selection
from ...core.review.session import Session
from ...core.store.access import Access
from ...core.summary import standing
from ...core.workspace import Workspace

_NEEDED_SOON = ("scipy.sparse.csgraph", "scipy.special", "matchdesk.reports.sections.indicators")


def load(access: Access, selection: Selection | None = None) -> Session:
    workspace = Workspace(access)
    try:
        session = Session(workspace, selection)
    except BaseException:
        workspace.close()
        raise
    workspace.interactive = True
    return session


def prepare(workspace: Workspace, period: Period) -> None:
    """So that the first search or KPI does not wait for it."""
    for module in _NEEDED_SOON:
        import_module(module)
    standing.standing_surplus(workspace, standing.standing_pairs(workspace, period))
    standing.confirmed_duplicate_records(workspace, period)
    workspace.state.patients()
    prepare_surroundings(workspace.state)
    workspace.prepare_lookups()
