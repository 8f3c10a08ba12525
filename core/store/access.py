"""Wherever a workspace is named, it may be a file or a server's database."""

from pathlib import Path

from . import cipher, server

Access = cipher.FileAccess | server.ServerAccess


def unlock(address: str | Path, secret: str) -> Access:
    if server.is_server(str(address)):
        return server.server_access(str(address), secret)
    return cipher.unlock(Path(address), secret)


def new_access(address: str | Path, secret: str, demo: bool = False) -> Access:
    if server.is_server(str(address)):
        return server.server_access(str(address), secret)
    return cipher.new_access(Path(address), secret, demo)


def public_address(address: str | Path) -> str:
    """As it may be stored or shown."""
    text = str(address)
    return server.server_access(text).address if server.is_server(text) else str(Path(text).resolve())
