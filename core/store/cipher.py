"""The encrypted file: its key, and connections to it."""

import hashlib
import os
import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..files import WORKSPACE_MARKER
from ..problems import Problem, WrongPassphrase

SALT_BYTES = 16
ROUNDS = 256_000  # SQLCipher 4's own derivation, done here so that it is paid once for all connections
# Fewer, larger pages and the hash that processors accelerate.
_FORMAT = ("cipher_page_size = 8192", "cipher_hmac_algorithm = HMAC_SHA256")
SHORTEST_PASSPHRASE = 10
PACKET_SUFFIX = ".mdpacket"
DEMO_MARKER = WORKSPACE_MARKER + b"demo"
DEMO_PASSPHRASE = "synthetic demo data"
_RECOVERY_PREFIX = "MDRK"
_GUESSABLE = r"pass ?word|pass ?phrase|matchdesk|hospital|welcome|letmein|qwerty(uiop)?|abcdef\w*|0?12345\d*"

# The files that this process has open. See `is_workspace` for why their salts are not read again.
in_use: list["FileAccess"] = []


@dataclass(frozen=True)
class FileAccess:
    """All that is needed to open a workspace again, as the worker does."""

    path: Path
    key: bytes = field(repr=False)  # with the salt at its end

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def address(self) -> str:
        return str(self.path)

    @property
    def is_demo(self) -> bool:
        return self.key[-SALT_BYTES:].startswith(DEMO_MARKER)

    @property
    def recovery_key(self) -> str:
        """The key itself, written to be typed. It opens the file wherever a passphrase is asked for."""
        return "-".join((_RECOVERY_PREFIX, *re.findall("....", self.key[:-SALT_BYTES].hex().upper())))


def _derived(path: Path, passphrase: str, salt: bytes) -> FileAccess:
    secret = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return FileAccess(path.resolve(), hashlib.pbkdf2_hmac("sha512", secret, salt, ROUNDS, 32) + salt)


def check_strength(passphrase: str) -> None:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Problem(
            f"The passphrase is too short. Use at least {SHORTEST_PASSPHRASE} characters, such as four words."
        )
    if len(set(passphrase)) < 5 or not re.sub(rf"{_GUESSABLE}|[\W_]|\d{{1,4}}\W*$", "", passphrase.lower()):
        raise Problem("The passphrase is too easy to guess. Use several unrelated words.")


def new_access(path: Path, passphrase: str, demo: bool = False) -> FileAccess:
    check_strength(passphrase)
    # The salt is the file's first bytes, so a marker in it tells a wrong passphrase from a foreign file.
    salt = (DEMO_MARKER if demo else WORKSPACE_MARKER) + secrets.token_bytes(SALT_BYTES)
    return _derived(path, passphrase, salt[:SALT_BYTES])


def claim_path(path: Path) -> None:
    """Makes an empty file that only its owner can read."""
    try:
        path.touch(0o600, exist_ok=False)
    except FileExistsError:
        raise Problem(f"{path.name} already exists. Open it, or choose another name.") from None
    except OSError as error:
        raise Problem(f"{path} could not be created: {error.strerror}. Choose another folder.") from None


def salt_of(path: Path) -> bytes:
    try:
        salt = next(
            (access.key[-SALT_BYTES:] for access in tuple(in_use) if access.path == path.resolve()), None
        )
        if salt is None:
            with path.open("rb") as file:
                salt = file.read(SALT_BYTES)
    except FileNotFoundError:
        raise Problem(f"There is no workspace at {path}. Check the name, or create one.") from None
    except OSError as error:
        raise Problem(f"{path} could not be opened: {error.strerror}.") from None
    if not salt.startswith(WORKSPACE_MARKER):
        raise Problem(
            f"{path.name} is not a MatchDesk workspace or "
            "packet. If it is a list of pairs, import it instead."
        )
    return salt


def is_demo(path: Path) -> bool:
    return salt_of(path).startswith(DEMO_MARKER)


def _typed(path: Path, passphrase: str, salt: bytes) -> FileAccess:
    if found := re.fullmatch(_RECOVERY_PREFIX + "([0-9A-F]{64})", re.sub(r"[\s-]", "", passphrase.upper())):
        return FileAccess(path.resolve(), bytes.fromhex(found[1]) + salt)
    return _derived(path, DEMO_PASSPHRASE if salt.startswith(DEMO_MARKER) else passphrase, salt)


def unlock(path: Path, passphrase: str) -> FileAccess:
    return _typed(path, passphrase, salt_of(path))


def opens(access: FileAccess, passphrase: str) -> bool:
    return secrets.compare_digest(_typed(access.path, passphrase, access.key[-SALT_BYTES:]).key, access.key)


def _keyed(access: FileAccess) -> Any:
    from sqlcipher3 import dbapi2

    driver: Any = dbapi2
    if not access.path.exists():
        raise Problem(f"{access.path} is no longer there. Reconnect its drive, then try again.")
    connection = driver.connect(os.fspath(access.path), timeout=30, check_same_thread=False)
    connection.execute("PRAGMA cipher_log_level = NONE")
    connection.execute(f"PRAGMA key = \"x'{access.key.hex()}'\"")
    for setting in _FORMAT:
        connection.execute(f"PRAGMA {setting}")
    try:
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except driver.DatabaseError as error:
        connection.close()
        if "not a database" in str(error):
            raise WrongPassphrase(f"That is not the passphrase of {access.name}. Try again.") from None
        raise
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection


def connect(access: FileAccess) -> Any:
    from .sharing import on_network

    connection = _keyed(access)
    # A write-ahead log is unsafe on a share, and would be left behind when a packet is copied.
    single_file = access.path.suffix == PACKET_SUFFIX or on_network(access.path)
    for setting in (
        f"journal_mode = {'DELETE' if single_file else 'WAL'}",
        "synchronous = EXTRA",  # an acknowledged decision survives a power cut
        "fullfsync = ON",
        "wal_autocheckpoint = 0",  # checkpoints are the worker's job, so that no decision pays for one
        "recursive_triggers = ON",  # or INSERT OR REPLACE gets past the append-only triggers
        "secure_delete = OFF",  # freed pages are encrypted too, and wiping them doubles the writing
    ):
        connection.execute(f"PRAGMA {setting}").fetchall()
    return connection


def copy_encrypted(source: FileAccess, target: FileAccess) -> None:
    """Writes the database as it stands at one moment into an empty file, under the target's key."""
    from sqlcipher3 import dbapi2

    driver: Any = dbapi2
    try:
        connection = _keyed(source)
        try:
            connection.execute(
                "ATTACH DATABASE ? AS copy KEY ?", (os.fspath(target.path), f"x'{target.key.hex()}'")
            )
            for setting in _FORMAT:
                connection.execute(f"PRAGMA copy.{setting}")
            connection.execute("PRAGMA copy.journal_mode = OFF").fetchall()
            connection.execute("BEGIN")
            connection.execute("SELECT sqlcipher_export('copy')").fetchall()
            connection.commit()
        finally:
            connection.close()
    except driver.Error as error:
        raise Problem(f"{source.name} could not be copied ({error}). Check that the disk has room.") from None
