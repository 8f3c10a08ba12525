"""Writing a report to a file."""

import base64
import io
from pathlib import Path

from ..core.evaluation.blocking import Blocking
from ..core.evaluation.matching import Evaluation
from ..core.exporting.exporting import imported_files
from ..core.files import replacing
from ..core.period import Period
from ..core.problems import Problem
from ..core.progress import Progress, between, silent
from ..core.store.events import Kind
from ..core.summary import issuing
from ..core.summary.summary import summarise
from ..core.team.roles import require_supervisor
from ..core.workspace import Workspace
from .composing import analysis_report, period_report
from .document import SECTIONS, Options

LOGO_PIXELS = (600, 260)


def _require_pdf(target: Path) -> None:
    if target.suffix.lower() != ".pdf":
        raise Problem(f"{target.name} must end in .pdf.")


def write_report(
    workspace: Workspace,
    period: Period,
    target: Path,
    options: Options | None = None,
    workbook: bool = False,
    progress: Progress = silent,
) -> None:
    """With `options.issued`, the workspace keeps the report and its figures."""
    from .pdf import pdf_bytes
    from .workbook import workbook_bytes

    options = options or Options()
    _require_pdf(target)
    if unknown := set(options.without) - SECTIONS.keys():
        raise Problem(f"There is no section called {unknown.pop()}. The sections are {', '.join(SECTIONS)}.")
    if workbook and (beside := target.with_suffix(".xlsx")).exists() and not target.exists():
        raise Problem(
            f"{beside.name} already exists, and is not from an earlier report. Choose another name."
        )
    if options.issued:
        require_supervisor(workspace, "issue a report")
    summary = summarise(workspace, period, between(progress, 0, 0.5))
    document = period_report(summary, options)
    pdf = pdf_bytes(document, between(progress, 0.5, 1))
    files = {target: pdf} | ({target.with_suffix(".xlsx"): workbook_bytes(document)} if workbook else {})
    for path, content in reversed(files.items()):
        with replacing(path, imported_files(workspace)) as draft:
            draft.write_bytes(content)
    workspace.record(Kind.EXPORT, {"what": "report", "period": period.text, "file": target.name})
    if options.issued:
        # A restatement counts as told only if the section that lists it was printed.
        told = [] if "himss" in options.without else summary.restatements
        issuing.issue(workspace, summary.kpis, told, pdf, summary.head)


def write_analysis(found: Evaluation | Blocking, target: Path, inputs: tuple[Path, ...] = ()) -> None:
    from .pdf import pdf_bytes

    _require_pdf(target)
    with replacing(target, inputs) as draft:
        draft.write_bytes(pdf_bytes(analysis_report(found)))


def logo_setting(path: Path) -> str:
    """The picture, made small enough to keep in the log."""
    from PIL import Image

    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "BMP")) as image:
            small, png = image.convert("RGBA"), io.BytesIO()
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Problem(f"{path.name} could not be read as a picture. Use a PNG or JPEG file.") from None
    small.thumbnail(LOGO_PIXELS)
    small.save(png, "PNG", optimize=True)
    return base64.b64encode(png.getvalue()).decode()
