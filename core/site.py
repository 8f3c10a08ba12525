"""A site's own targets."""

from collections.abc import Mapping

from .metrics.catalog import KPIS
from .problems import Problem
from .workspace import Workspace

TARGETED = tuple(name for name, metric in KPIS.items() if metric.better)


def set_targets(workspace: Workspace, typed: Mapping[str, str]) -> None:
    """In percent. An empty text takes a target away."""
    targets = dict(workspace.settings.get("targets", {}))
    for written, text in typed.items():
        name, number = written.strip().upper(), text.strip().rstrip("% ").replace(",", ".")
        if name not in TARGETED:
            raise Problem(f"{written} takes no target. These do: {', '.join(TARGETED)}.")
        targets.pop(name, None)
        if number:
            if not (number.isascii() and number.replace(".", "", 1).isdigit() and float(number) <= 100):
                raise Problem(f"The target for {name} must be a percentage from 0 to 100.")
            targets[name] = float(number)
    if targets != workspace.settings.get("targets", {}):
        workspace.configure({"targets": targets})
