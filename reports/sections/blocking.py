"""What a blocking pass kept and saved."""

from ...core.evaluation.blocking import Blocking
from ...core.wording import counted
from ..document import Block, Grid, Text, count
from .grids import bar_chart, figures_grid, matrix


def blocking(found: Blocking) -> list[Block]:
    kind = "linkage" if found.mode == "link" else "deduplication"
    blocks: list[Block] = [
        Text(" ".join((f"This {kind} compares {counted(found.comparisons, 'pair')}.", *found.notes)))
    ]
    if counts := found.classification:
        blocks.append(matrix(counts, ("In one block", "In no common block")))
    blocks.append(figures_grid(found.figures))
    if counts:
        blocks.append(
            Text(
                "Judge by the first three. A pair lost in blocking is "
                "lost for good, while low precision is expected here.",
                "note",
            )
        )
    bands: dict[int, int] = {}
    for size, number in found.sizes:
        bands[(size - 1).bit_length()] = bands.get((size - 1).bit_length(), 0) + number
    if bands:
        labels = {
            b: counted(2**b, "record") if b < 2 else f"{2 ** (b - 1) + 1:,} to {2**b:,} records"
            for b in bands
        }
        blocks += [
            Text("Blocks by size", "heading"),
            bar_chart([(labels[b], n, f"{n:,}", None) for b, n in bands.items()], "Blocks by size"),
        ]
        largest = [size for size, number in reversed(found.sizes) for _ in range(min(number, 5))][:5]
        blocks.append(Text(f"The largest hold {', '.join(f'{size:,}' for size in largest)} records.", "note"))
    return blocks


def blocking_details(found: Blocking) -> list[Block]:
    """For the screen only, since block keys and ids can identify patients."""
    largest = Grid(
        ("Largest blocks", ">Records"), [[name, count(size)] for name, size in found.largest], (80, 20)
    )
    lost = Grid(
        (f"Lost true pairs{' (the first 200)' * (len(found.lost) > 200)}", ""), found.lost[:200], (50, 50)
    )
    return [grid for grid in (largest, lost) if grid.rows]
