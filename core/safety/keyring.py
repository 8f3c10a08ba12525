"""Keeping a passphrase or password in the system's keyring."""

import contextlib
from pathlib import Path

from ..problems import Problem
from ..store.access import public_address

_SERVICE = "MatchDesk"


def remembered(address: str | Path) -> str | None:
    import keyring

    with contextlib.suppress(Exception):  # each system's keyring fails in its own way, and none is needed
        return keyring.get_password(_SERVICE, public_address(address))
    return None


def remember(address: str | Path, secret: str | None) -> None:
    """None forgets it."""
    import keyring

    try:
        if secret is not None:
            keyring.set_password(_SERVICE, public_address(address), secret)
        elif remembered(address) is not None:
            keyring.delete_password(_SERVICE, public_address(address))
    except Exception:
        raise Problem(
            "This computer has no keyring that can hold the passphrase, so it will be asked for."
        ) from None
