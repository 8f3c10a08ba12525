"""Who may do what. This guards against accidents; whoever has the passphrase could get round it."""

from ..problems import Problem
from ..wording import listed
from ..workspace import Workspace


def supervisors(workspace: Workspace) -> list[str]:
    return sorted({workspace.register.person(name) for name in workspace.settings["supervisors"]})


def is_supervisor(workspace: Workspace) -> bool:
    return workspace.person in supervisors(workspace)


def require_supervisor(workspace: Workspace, action: str) -> None:
    if not is_supervisor(workspace):
        names = supervisors(workspace)
        remedy = (
            f"Ask {listed(names).replace(' and ', ' or ')}." if names else "Ask whoever gave you this packet."
        )
        raise Problem(f"Only a supervisor can {action}. {remedy}")


def set_supervisors(workspace: Workspace, names: list[str]) -> None:
    require_supervisor(workspace, "change who the supervisors are")
    names = sorted({name.strip() for name in names} - {""})
    if not names:
        raise Problem("A workspace needs at least one supervisor. Enter a name.")
    workspace.configure({"supervisors": names})


def set_people(workspace: Workspace, people: dict[str, str]) -> None:
    """Gives accounts, and reviewers named in files or packets, the one name of the person behind them."""
    require_supervisor(workspace, "change people's names")
    people = {account.strip(): name.strip() for account, name in people.items() if name.strip()}
    people = {account: name for account, name in people.items() if account and account != name}
    if chained := sorted(set(people.values()) & set(people)):
        raise Problem(f"{chained[0]} is both a name and another name's account. Give each person one name.")
    workspace.configure({"people": people})
