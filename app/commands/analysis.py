"""evaluate and blocking, which need no workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...core.wording import counted
from .common import File, Json, ScaleName, print_figures, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from ...core.metrics.classification import Classification

commands = typer.Typer()
Pdf = Annotated[Path | None, typer.Option("--out", help="Also write a PDF.")]


def _print_matrix(title: str, counts: "Classification") -> None:
    print(f"{title}: tp {counts.tp:,}, fp {counts.fp:,}, fn {counts.fn:,}, tn {counts.tn:,}\n")


def _write(found: Any, out: Path | None, *inputs: Path | None) -> None:
    if out:
        from ...reports.publishing import write_analysis

        write_analysis(found, out, tuple(filter(None, inputs)))
        say(f"Wrote {out}.")


@commands.command()
def evaluate(
    file: File,
    truth: Annotated[Path, typer.Option(help="An entity id for each record, or a verdict for each pair.")],
    threshold: Annotated[
        float | None, typer.Option(help="In the score's units. By default 0.5, or even odds.")
    ] = None,
    score_scale: ScaleName | None = None,
    as_json: Json = False,
    out: Pdf = None,
) -> None:
    """Judge a scored pair file against the truth."""
    from ...core.evaluation import matching
    from ...core.model import Scale

    with progress_bar() as progress:
        found = matching.evaluate(
            file, truth, threshold, Scale.named(score_scale) if score_scale else None, progress
        )
    _write(found, out, file, truth)
    if as_json:
        print_json(found.as_json())
    else:
        for title, counts in (("All possible pairs", found.all_pairs), ("Pairs in the file", found.in_file)):
            if counts:
                _print_matrix(f"{title}, at a threshold of {found.threshold:g}", counts)
                print_figures(title, counts.figures)
        print_figures("Scores", found.scores)
    for note in found.notes:
        say(note)


@commands.command()
def blocking(
    file: File,
    truth: Annotated[Path | None, typer.Option(help="The true blocks or entities.")] = None,
    size: Annotated[
        str, typer.Option(metavar="N|M,N", help="The records in the data set, or in each of two.")
    ] = "",
    as_json: Json = False,
    out: Pdf = None,
) -> None:
    """Judge a blocking result."""
    from ...core.evaluation.blocking import evaluate_blocking, read_sizes

    with progress_bar() as progress:
        found = evaluate_blocking(file, truth, read_sizes(size), progress)
    _write(found, out, file, truth)
    if as_json:
        print_json(found.as_json())
        return
    print(
        f"{'Linkage' if found.mode == 'link' else 'Deduplication'}: "
        f"{counted(found.comparisons, 'comparison')}",
        *found.notes,
        sep="\n",
        end="\n\n",
    )
    if found.classification:
        _print_matrix("Confusion", found.classification)
    print_figures("Blocking", found.figures)
    print_table(
        ["Block size", "Blocks"], [[f"{size:,}", f"{blocks:,}"] for size, blocks in found.sizes], {0, 1}
    )
    print_table(
        ["Largest blocks", "Records"], [[name, f"{records:,}"] for name, records in found.largest], {1}
    )
    if found.lost:
        print_table(["Lost true pairs (the first 20)", ""], [list(pair) for pair in found.lost[:20]], set())
