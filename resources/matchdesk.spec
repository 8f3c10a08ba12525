# PyInstaller's recipe for one folder that holds the windowed program and the console one.
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage

scratch = Path(workpath)
scratch.mkdir(parents=True, exist_ok=True)
QImage(str(Path(SPECPATH, "icon.svg"))).save(str(scratch / "icon.png"))
for name, module in (("matchdesk", "app.cli"), ("matchdesk-window", "app.gui.launch")):
    (scratch / f"start-{name}.py").write_text(f"from matchdesk.{module} import main\n\nmain()\n")

extras = [name for name in ("splink", "psycopg", "psycopg_binary") if find_spec(name)]
modules = [*extras, "sqlalchemy.dialects.postgresql.psycopg", "tzdata"]
modules += collect_submodules("sqlglot.dialects") if "splink" in extras else []
for package in ("app", "core", "reports", "resources", "docs"):
    modules += collect_submodules(f"matchdesk.{package}")
data = collect_data_files("matchdesk.core.store.migrations", include_py_files=True)
data += copy_metadata("nicknames")
for package in ("matchdesk.resources", "matchdesk.docs", "nicknames", "tzdata", *extras):
    data += collect_data_files(package)

scripts = sorted(map(str, scratch.glob("start-*.py")))
found = Analysis(scripts, hiddenimports=modules, datas=data, excludes=["tkinter", "pytest", "sklearn", "IPython"])
archive = PYZ(found.pure)
programs = [
    EXE(
        archive,
        [script for script in found.scripts if not script[0].startswith("start-") or script[0] == f"start-{name}"],
        exclude_binaries=True,
        name=name,
        console=name == "matchdesk",
        icon=str(scratch / "icon.png"),
    )
    for name in ("matchdesk", "matchdesk-window")
]
COLLECT(*programs, found.binaries, found.datas, name="MatchDesk")
