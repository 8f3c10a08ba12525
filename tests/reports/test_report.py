import re

import pytest
from matchdesk.core import clock, facts
from matchdesk.core.demo.hospital import create_demo
from matchdesk.core.metrics.catalog import CATALOG
from matchdesk.core.metrics.figure import Figure, count_text
from matchdesk.core.model import Verdict
from matchdesk.core.period import Period
from matchdesk.core.problems import Problem
from matchdesk.core.review.deciding import decide
from matchdesk.core.summary import issuing
from matchdesk.core.summary.summary import summarise
from matchdesk.reports.document import SECTIONS, Options
from matchdesk.reports.publishing import logo_setting, write_report
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from support import as_csv, figures, load, load_worked_example, pdf_text

AWKWARD = "Łódź <East> & $1 $2 東華 서울"
JANUARY = Period.parse("2026-01")


def report(workspace, period, folder, workbook=False, **options):
    write_report(workspace, period, folder / "r.pdf", Options(**options), workbook)
    return pdf_text(folder / "r.pdf")


def test_the_demos_report_has_the_figures_and_no_identifier(tmp_path):
    with create_demo(tmp_path / "demo.matchdesk") as demo:
        month = Period.month_of(clock.today(demo.zone)).previous
        text, found = report(demo, month, tmp_path, workbook=True), figures(demo, month.text)
        people = demo.details.table(
            demo.state.records.version, ["id", "last_name", "first_name", "birth_date", "ssn"]
        )
        summary = summarise(demo, month)
    for group, percent in (("kpis", True), ("classification", False)):
        for name in found[group].keys() & CATALOG.keys():
            f = found[group][name]
            assert (
                f"{count_text(f['numerator'])} {count_text(f['denominator'])} "
                f"{Figure(f['value'], percent=percent).text()}" in text
            )
    printed = set(re.findall(r"[\w'-]+", text))
    assert printed.isdisjoint(value for column in people.columns for value in column.to_pylist())
    assert not any(secret in text for secret in ("Desk 1", "Reviewer A", "from the chart", "blood types"))
    assert (
        3 <= len(summary.findings) <= 5
        and [p.signal for p in summary.trends["DCR"].points] == [0] * 5 + [1] + [0] * 6
    )

    reader = PdfReader(tmp_path / "r.pdf")
    assert [entry.title for entry in reader.outline] == list(SECTIONS.values())
    assert f"Page 2 of {len(reader.pages)}" in " ".join(reader.pages[1].extract_text().split())
    fonts = [font.get_object() for page in reader.pages for font in page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts) and not any(
        page.images for page in reader.pages
    )
    with CalamineWorkbook.from_path(tmp_path / "r.xlsx") as book:
        rows = book.get_sheet_by_name("HIMSS indicators", load_merged_cells=False).to_python()
    tmr = found["kpis"]["TMR"]
    assert next(row[2:5] for row in rows if "(TMR)" in row[0]) == pytest.approx(
        [tmr["numerator"], tmr["denominator"], tmr["value"] / 100]
    )


def test_users_text_stays_text(workspace, tmp_path):
    from PIL import Image

    names = [
        AWKWARD,
        *(f"Saint Bartholomew Regional Medical Center and Children's Pavilion {n}" for n in range(59)),
    ]
    rows = [
        (f"a{n}", f"b{n}", "yes", name, name, "Clerk Nine", "Clerk Nine", "Nguyễn's twin")
        for n, name in enumerate([AWKWARD] * 9 + names)
    ]
    load(
        workspace,
        as_csv(
            [
                (
                    "id_a",
                    "id_b",
                    "verdict",
                    "facility_a",
                    "facility_b",
                    "registrar_a",
                    "registrar_b",
                    "reason",
                ),
                *rows,
            ]
        ),
        date="2026-01-05",
    )
    Image.new("RGB", (900, 300), "navy").save(tmp_path / "logo.png")
    workspace.configure(
        {"organization": f"{AWKWARD} <img src='x'/>", "logo": logo_setting(tmp_path / "logo.png")}
    )
    text = report(workspace, JANUARY, tmp_path, comments="<b>Nguyễn</b> & co", paper="a4")
    assert text.count(AWKWARD) >= 4 and "<b>Nguyễn</b> & co" in text and all(name in text for name in names)
    assert "Clerk Nine" not in text and "twin" not in text
    assert "Clerk Nine" in report(workspace, JANUARY, tmp_path, staff_names=True)


@pytest.mark.parametrize(
    "content",
    ["", "id_a,id_b,date,score\n1,2,2026-01-05,3", "id_a,id_b,date,score,verdict\n1,2,2026-01-05,3,no"],
)
@pytest.mark.parametrize("period", ["2026-01", "2025-Q3", "backlog"])
def test_next_to_nothing_still_makes_a_report(workspace, tmp_path, content, period):
    if content:
        load(workspace, content)
    text = report(workspace, Period.parse(period), tmp_path)
    assert "How we read the HIMSS table" in text and not re.search(r"\b(nan|None|inf)\b", text)


def test_trends_show_entered_provisional_and_missing_months(workspace, tmp_path):
    load_worked_example(workspace)
    facts.enter(
        workspace, {Period.parse("2025-11"): {"TEM": 10, "TP": 6, "FPMP": 2, "IMP": 1, "FNMP": 0, "TNMP": 0}}
    )
    text = report(workspace, Period.parse("2026-02"), tmp_path, without=("algorithm",))
    assert all(
        row in text for row in ("February 2026 Provisional", "December 2025 No data", "November 2025 Entered")
    )
    assert "Algorithm performance" not in text and re.search(
        "40.0% so far[^%]*Will end from 40.0% to 80.0%", text
    )


def test_a_change_to_an_issued_period_is_restated_once(workspace, tmp_path):
    load_worked_example(workspace)
    report(workspace, JANUARY, tmp_path, issued=True)
    assert (
        issuing.issued_pdf(workspace, issuing.issued_reports(workspace)[0])
        == (tmp_path / "r.pdf").read_bytes()
    )
    decide(workspace, 4, Verdict.TRUE, note="The chart settles it")
    text = report(workspace, Period.parse("2026-02"), tmp_path, issued=True)
    assert "January 2026 True match rate (TMR) 71.4% 85.7%" in text
    assert "Restatements" not in report(workspace, Period.parse("2026-03"), tmp_path)


def test_someones_own_workbook_is_not_replaced(workspace, tmp_path):
    (tmp_path / "r.xlsx").write_text("theirs")
    with pytest.raises(Problem, match="already exists"):
        report(workspace, JANUARY, tmp_path, workbook=True)
