"""import, decide, imports, withdraw, facts and find."""

import contextlib
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...core.problems import Problem, UnknownColumns
from ...core.wording import counted
from .common import Address, File, OriginName, ScaleName, opened, print_table, progress_bar, say

if TYPE_CHECKING:
    from ...core.importing.request import Outcome

commands = typer.Typer()
Order = StrEnum("Order", ["mdy", "dmy"])
Ids = StrEnum("Ids", {"shared": "shared", "per_facility": "per-facility"})
Zeros = StrEnum("Zeros", ["restore", "keep"])
Map = Annotated[
    list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Say which column holds a field.")
]
DateOrder = Annotated[Order | None, typer.Option(help="For dates that could be month first or day first.")]
YesNo = StrEnum("YesNo", ["yes", "no"])
YearFirst = Annotated[YesNo | None, typer.Option(help="For dates such as 26-03-04.")]
IdsOption = Annotated[Ids | None, typer.Option(help="Whether facilities share one set of ids.")]
SheetOption = Annotated[str | None, typer.Option(help="The workbook's sheet.")]
ZerosOption = Annotated[
    Zeros | None, typer.Option(help="For ids that differ from known ones by leading zeros.")
]
Groups = StrEnum("Groups", ["same", "separate"])
GroupsOption = Annotated[Groups | None, typer.Option(help="For a group number that is used again.")]
Skip = Annotated[bool, typer.Option("--skip-bad-rows", help="Leave out rows with faults, and list them.")]
Count = Annotated[int | None, typer.Option()]


_ANSWERS = ("sheet", "date_order", "year_first", "ids", "leading_zeros", "repeated_groups")


def _answers(options: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's options that answer an import's questions."""
    mapping = options.get("mapping") or ()
    if unclear := [entry for entry in mapping if "=" not in entry]:
        raise Problem(f"--map {unclear[0]} lacks an equals sign. Write it like --map id_a=OldMRN.")
    answers = {name: str(options[name]) for name in _ANSWERS if options.get(name) is not None}
    return answers | {"columns": dict(entry.split("=", 1) for entry in mapping)}


@contextlib.contextmanager
def _naming_options() -> Iterator[None]:
    """Adds what each remedy is called on the command line."""
    from ...core.intake.faults import BadRows

    mapping = "--map FIELD=COLUMN, or --map FIELD= for none"
    try:
        yield
    except BadRows as problem:
        raise Problem(
            f"{problem} Correct the file, or add --skip-bad-rows to leave such rows out. "
            f"If a column was misread, use {mapping}."
        ) from None
    except UnknownColumns as problem:
        raise Problem(f"{problem} Use {mapping}.") from None


def _report(outcome: "Outcome") -> None:
    if renamed := [f"{heading} as {name}" for name, heading in outcome.columns.items() if heading != name]:
        say(f"Read {', '.join(renamed)}.")
    print(*outcome.sentences(), sep="\n")
    for row in outcome.bad_rows:
        say(f"Left out {row}")


@commands.command("import")
def import_(
    workspace: Address,
    file: File,
    records: Annotated[Path | None, typer.Option(help="A file with each record's details.")] = None,
    origin: Annotated[OriginName, typer.Option(help="For rows that name none.")] = OriginName["algorithm"],
    date: Annotated[str | None, typer.Option(help="YYYY-MM-DD or backlog, for rows that have none.")] = None,
    complete: Annotated[
        bool, typer.Option("--complete", help="The file is the EMPI's whole open list on --date.")
    ] = False,
    threshold: Annotated[
        float | None, typer.Option(help="Rows that score below it come in as audit.")
    ] = None,
    score_scale: ScaleName | None = None,
    mapping: Map = None,
    date_order: DateOrder = None,
    year_first: YearFirst = None,
    ids: IdsOption = None,
    sheet: SheetOption = None,
    leading_zeros: ZerosOption = None,
    repeated_groups: GroupsOption = None,
    skip_bad_rows: Skip = False,
) -> None:
    """Import a list of possible duplicates."""
    from ...core.importing.importing import import_pairs
    from ...core.importing.request import Request
    from ...core.model import Origin, Scale

    answers = _answers(locals())
    scale = Scale.named(score_scale) if score_scale else None
    request = Request(
        file,
        records,
        Origin.named(origin),
        date,
        complete,
        threshold,
        scale,
        skip_bad_rows=skip_bad_rows,
        **answers,
    )
    with opened(workspace, changes=True) as target, progress_bar() as progress, _naming_options():
        outcome = import_pairs(target, request, progress)
    _report(outcome)


@commands.command()
def decide(
    workspace: Address,
    file: File,
    mapping: Map = None,
    date_order: DateOrder = None,
    year_first: YearFirst = None,
    ids: IdsOption = None,
    sheet: SheetOption = None,
    leading_zeros: ZerosOption = None,
    repeated_groups: GroupsOption = None,
    skip_bad_rows: Skip = False,
) -> None:
    """Take in verdicts made elsewhere, for pairs already imported."""
    from ...core.importing.deciding import import_verdicts
    from ...core.importing.request import Request

    answers = _answers(locals())
    with opened(workspace, changes=True) as target, progress_bar() as progress, _naming_options():
        outcome = import_verdicts(target, Request(file, skip_bad_rows=skip_bad_rows, **answers), progress)
    _report(outcome)


@commands.command()
def imports(workspace: Address) -> None:
    """List the imports."""
    from ...core.importing.request import IMPORT_HEADINGS, import_rows

    with opened(workspace) as target:
        print_table(list(IMPORT_HEADINGS), import_rows(target.register), {0, 5, 6})


@commands.command()
def withdraw(
    workspace: Address, number: Annotated[int, typer.Argument(help="As `imports` lists it.")]
) -> None:
    """Take back a mistaken import. Decisions that people made stay."""
    from ...core.importing import importing

    with opened(workspace, changes=True) as target:
        importing.withdraw(target, number - 1)
    say(f"Import {number} is withdrawn.")


@commands.command()
def facts(
    workspace: Address,
    period: Annotated[str | None, typer.Argument(metavar="PERIOD")] = None,
    eds: Annotated[int | None, typer.Option(help="Records in the database at the period's end.")] = None,
    epp: Annotated[int | None, typer.Option(help="Distinct people at its end.")] = None,
    trp: Annotated[int | None, typer.Option(help="Registrations during it.")] = None,
    tem: Count = None,
    tp: Count = None,
    fpmp: Count = None,
    imp: Count = None,
    fnmp: Count = None,
    tnmp: Count = None,
    file: Annotated[Path | None, typer.Option(help="A table with a row a month, in place of PERIOD.")] = None,
) -> None:
    """Enter a period's facts, or the counts of a month with no pairs. With no values, show them."""
    from ...core import facts as core
    from ...core.metrics.catalog import ENTERED_COUNTS, FACTS
    from ...core.metrics.figure import count_text

    given = zip((*FACTS, *ENTERED_COUNTS), (eds, epp, trp, tem, tp, fpmp, imp, fnmp, tnmp), strict=True)
    values = {name: value for name, value in given if value is not None}
    if (period is None) == (file is None) or (file and values):
        raise Problem("Give either a period, such as 2026-03, with its values, or --file.")
    with opened(workspace) as target:
        if file:
            say(f"Entered the facts of {counted(core.import_facts(target, file), 'period')}.")
        elif period:
            span = core.period_named(target, period)
            if values:
                core.enter(target, {span: values})
            found = {name: core.look_up(target.register.facts, span, name) for name in FACTS}
            found |= {n: v for n, v in target.register.facts.get(span, {}).items() if n in ENTERED_COUNTS}
            print(
                f"{span.label}: " + ", ".join(f"{name} {count_text(value)}" for name, value in found.items())
            )


@commands.command()
def find(
    workspace: Address,
    records: Annotated[Path, typer.Argument(metavar="RECORDS", help="A patient extract, one row a record.")],
    date: Annotated[str, typer.Option(help="For pairs whose records have no creation dates.")] = "backlog",
    origin: OriginName = OriginName["audit"],
    limit: Annotated[int | None, typer.Option(help="Queue only the best so many.")] = None,
    date_order: DateOrder = None,
    year_first: YearFirst = None,
    ids: IdsOption = None,
    sheet: SheetOption = None,
    leading_zeros: ZerosOption = None,
) -> None:
    """Search a patient extract for duplicates that the EMPI missed."""
    from ...core.finding.finding import find_duplicates
    from ...core.importing.request import Request
    from ...core.model import Origin

    answers = _answers(locals())
    with opened(workspace, changes=True) as target, progress_bar() as progress:
        search = find_duplicates(
            target, Request(records, origin=Origin.named(origin), date=date, **answers), limit, progress
        )
    print(*search.sentences(), sep="\n")
