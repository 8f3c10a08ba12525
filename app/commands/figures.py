"""kpi, report, export, sample and settings."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.problems import Problem
from ...core.wording import counted
from .common import (
    Address,
    Json,
    OriginName,
    PeriodOption,
    opened,
    print_figures,
    print_json,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from ...core.summary.kpis import Kpis

commands = typer.Typer()
Paper = StrEnum("Paper", ["letter", "a4"])
What = StrEnum("What", ["pairs", "decisions", "merges", "audit"])
Out = Annotated[Path, typer.Option("--out")]
FullSsn = Annotated[bool, typer.Option("--full-ssn", help="Do not mask SSNs.")]


def print_kpis(organization: str, kpis: "Kpis") -> None:
    from ...core.metrics.catalog import COUNTS, KPIS
    from ...core.metrics.figure import count_text

    print(": ".join(filter(None, (organization, kpis.period.label))), *kpis.notes(), sep="\n", end="\n\n")
    print_figures("HIMSS KPIs", {name: kpis.kpis[name] for name in KPIS})
    print_figures("Companions", {name: figure for name, figure in kpis.kpis.items() if name not in KPIS})
    print_figures(f"Classification ({kpis.unjudged:,} left out)", kpis.classification.figures)
    print_figures("Scores", kpis.scores)
    counts = [
        f"{name} {count_text(kpis.counts[name])}" + " (derived)" * (name == "EDD" and kpis.edd_derived)
        for name in COUNTS
    ]
    print(", ".join(counts[:8]), ", ".join(counts[8:]), sep=",\n")


@commands.command()
def kpi(workspace: Address, period: PeriodOption = "all", as_json: Json = False) -> None:
    """Print a period's KPIs."""
    from ...core.facts import period_named
    from ...core.summary.kpis import kpis_of

    with opened(workspace) as source:
        kpis = kpis_of(source, period_named(source, period))
    print_json(kpis.as_json()) if as_json else print_kpis(source.organization, kpis)


@commands.command()
def report(
    workspace: Address,
    out: Out,
    period: PeriodOption = "all",
    paper: Annotated[
        Paper | None, typer.Option(help="By default, as last chosen in the window, or letter.")
    ] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="SECTION", help="Leave a section out.")] = None,
    comments: Annotated[str, typer.Option(help="The preparer's comments.")] = "",
    staff_names: Annotated[
        bool, typer.Option("--staff-names", help="Name reviewers and registrars.")
    ] = False,
    workbook: Annotated[bool, typer.Option("--workbook", help="Also save the figures as .xlsx.")] = False,
    issue: Annotated[bool, typer.Option("--issue", help="Keep it as the report of record.")] = False,
) -> None:
    """Write a period's PDF report."""
    from ...core.facts import period_named
    from ...reports.document import Options
    from ...reports.publishing import write_report

    with opened(workspace) as source, progress_bar() as progress:
        size = str(paper) if paper else source.settings.get("paper", "letter")
        options = Options(size, tuple(without or ()), staff_names, comments, issue)
        write_report(source, period_named(source, period), out, options, workbook, progress)
    say(f"{'Issued' if issue else 'Wrote'} {out}.")


@commands.command()
def export(workspace: Address, what: What, out: Out, full_ssn: FullSsn = False) -> None:
    """Write pairs, decisions, the merge worklist or the audit trail to .csv or .xlsx."""
    from ...core.exporting import exporting

    with opened(workspace) as source, progress_bar() as progress:
        rows = exporting.export(source, str(what), out, full_ssn, progress=progress)
    say(f"Wrote {counted(rows, 'row')} to {out}. It is not encrypted.")


@commands.command()
def sample(
    workspace: Address,
    period: PeriodOption = "all",
    origin: OriginName = OriginName["algorithm"],
    margin: Annotated[
        float | None, typer.Option(help="Half the interval's width, in points. At first, 2.")
    ] = None,
    seed: int | None = None,
    out: Annotated[Path | None, typer.Option(help="Write the drawn pairs that await a verdict.")] = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Start a new sample, to cover later imports.")
    ] = False,
    full_ssn: FullSsn = False,
) -> None:
    """Start a period's random sample, or carry it on."""
    from ...core.exporting import exporting
    from ...core.facts import period_named
    from ...core.model import Origin
    from ...core.sampling import draw_sample
    from ...core.summary.estimating import note_on

    with opened(workspace) as source:
        drawn = draw_sample(source, period_named(source, period), Origin.named(origin), margin, seed, afresh)
        if out:
            exporting.export(source, "sample", out, full_ssn, drawn.awaiting)
        print(note_on(drawn).sentence())


@commands.command()
def settings(
    workspace: Address,
    organization: str | None = None,
    logo: Annotated[Path | None, typer.Option(help="A PNG or JPEG for reports.")] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="KPI=PERCENT", help="With no percent, removes it.")
    ] = None,
    supervisor: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Replaces the list.")] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="ACCOUNT=NAME", help="Who is behind an account.")
    ] = None,
    double_review: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Share of pairs to review twice.")
    ] = None,
    double_warned: Annotated[
        bool | None, typer.Option("--double-warned/--no-double-warned", help="And all with a warning.")
    ] = None,
) -> None:
    """Show or change the workspace's settings."""
    from ...core.site import set_targets
    from ...core.team import double_review as second
    from ...core.team import roles

    def entries(given: list[str]) -> dict[str, str]:
        if not all("=" in entry for entry in given):
            raise Problem("Write --target like DCR=0.5, and --person like account=Name.")
        return dict(entry.split("=", 1) for entry in given)

    with opened(workspace) as site:
        if organization is not None:
            site.configure({"organization": organization.strip()})
        if logo:
            from ...reports.publishing import logo_setting

            site.configure({"logo": logo_setting(logo)})
        if target:
            set_targets(site, entries(target))
        if double_review is not None or double_warned is not None:
            now = second.policy(site)
            share = now["share"] if double_review is None else double_review / 100
            second.set_policy(site, share, bool(now["warned"] if double_warned is None else double_warned))
        if person:
            roles.set_people(site, site.settings.get("people", {}) | entries(person))
        if supervisor:
            roles.set_supervisors(site, supervisor)
        shown = (
            "organization",
            "zone",
            "ids",
            "date_order",
            "targets",
            "supervisors",
            "people",
            "double_review",
        )
        print_json({name: site.settings[name] for name in shown if name in site.settings})
