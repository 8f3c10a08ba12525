"""A workspace on a PostgreSQL server."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from ..problems import Problem, WrongPassphrase

SCHEMES = ("postgresql://", "postgres://")
# The server drops a silent workstation within half a minute, which frees the pair that it held.
_KEEPALIVE = "-c tcp_keepalives_idle=15 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3"


def is_server(address: str) -> bool:
    return address.startswith(SCHEMES)


def _driver() -> Any:
    try:
        import psycopg
    except ImportError:
        raise Problem(
            "A PostgreSQL workspace needs the postgres extra. In "
            'the MatchDesk folder, run: pip install ".[postgres]"'
        ) from None
    return psycopg


@dataclass(frozen=True)
class ServerAccess:
    parameters: dict[str, str]
    password: str = field(repr=False)
    is_demo = False

    @property
    def name(self) -> str:
        return f"database {self.parameters.get('dbname', '')}".strip()

    @property
    def address(self) -> str:
        """Without any password."""
        rest = {name: value for name, value in self.parameters.items() if "password" not in name}
        user = f"{quote(rest.pop('user'), safe='')}@" if "user" in rest else ""
        simple = not any(mark in rest.get("host", "/") for mark in "/,:")
        place = rest.pop("host") + (f":{rest.pop('port')}" if "port" in rest else "") if simple else ""
        database = quote(rest.pop("dbname", ""), safe="")
        return f"{SCHEMES[0]}{user}{place}/{database}{'?' if rest else ''}{urlencode(rest, quote_via=quote)}"


def server_access(address: str, password: str = "") -> ServerAccess:
    driver = _driver()
    try:
        parameters = driver.conninfo.conninfo_to_dict(address)
    except driver.Error:
        raise Problem(
            "That is not a server's address. Write it like postgresql://name@server/database."
        ) from None
    written = parameters.pop("password", "")
    return ServerAccess(parameters, password or written)


def _is_local(parameters: dict[str, str]) -> bool:
    def setting(name: str) -> str:
        return parameters.get(name) or os.environ.get(f"PG{name.upper()}", "")

    def local(host: str) -> bool:
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host in ("", "localhost") or host.startswith(("/", "@"))

    return not setting("service") and all(map(local, f"{setting('host')},{setting('hostaddr')}".split(",")))


def connection_parameters(access: ServerAccess) -> dict[str, Any]:
    parameters: dict[str, Any] = {"connect_timeout": 10, "keepalives_idle": 15, "tcp_user_timeout": 20_000}
    parameters |= access.parameters | ({"password": access.password} if access.password else {})
    parameters["options"] = f"{_KEEPALIVE} -c synchronous_commit=on {parameters.get('options', '')}"
    if not _is_local(access.parameters):
        if parameters.setdefault("sslmode", "verify-full") != "verify-full":
            raise Problem("A server on another computer needs verified TLS. Take sslmode out of the address.")
        parameters["gssencmode"] = "disable"  # or libpq would try it in place of TLS
    return parameters


def connect(access: ServerAccess) -> Any:
    driver = _driver()
    try:
        return driver.connect(**connection_parameters(access), client_encoding="utf8")
    except driver.Error as error:
        cause = str(error).splitlines()[0].rsplit("failed: ", 1)[-1].removeprefix("FATAL:").strip()
        if "password" in cause:
            raise WrongPassphrase(
                f"The server did not accept the password for {access.name}. Try again."
            ) from None
        raise Problem(
            f"The server of {access.name} could not be reached, so nothing was saved: {cause}"
        ) from None
