import getpass
import os
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from matchdesk.core.workspace import Workspace
from support import PASSPHRASE

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
pytest_plugins = ["postgres"]
try:
    import PySide6.QtWidgets  # noqa: F401

    pytest_plugins.append("pytestqt.plugin")
except ImportError:  # Qt's system libraries are missing, and pip cannot supply them
    collect_ignore_glob = ["app/test_window*"]

    def pytest_addoption(parser):
        for name in ("qt_api", "qt_log_level_fail", "qt_log_ignore"):
            parser.addini(name, "unused without Qt")

    def pytest_report_header():
        return "The window's tests are left out: Qt cannot load. See docs/installing.md."


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home" / name))
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "home" / "config")
    monkeypatch.setenv("MATCHDESK_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("MATCHDESK_PACKET_PASSPHRASE", raising=False)


@pytest.fixture
def new_workspace(tmp_path):
    made, numbers = [], count()

    def make(zone="America/Chicago"):
        made.append(
            Workspace.create(tmp_path / f"w{next(numbers)}.matchdesk", PASSPHRASE, "Test Health", zone)
        )
        return made[-1]

    yield make
    for workspace in made:
        workspace.close()


@pytest.fixture
def workspace(new_workspace):
    return new_workspace()


@pytest.fixture
def acting_as(workspace):
    def switch(name=None):
        workspace.user = name or getpass.getuser()
        return workspace

    return switch
