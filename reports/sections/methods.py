"""The counts, readings and imports behind a report."""

from ...core.metrics.catalog import COUNTS, FACTS, READINGS
from ...core.summary.summary import Summary
from ...core.summary.trends import FEWEST_FOR_LIMITS
from ..document import Block, Grid, Text, count
from ..links import behind


def methods(summary: Summary) -> list[Block]:
    kpis = summary.kpis
    counts = [
        [name, label, count(kpis.counts[name], None if name in FACTS else behind(name, kpis.period))]
        for name, label in COUNTS.items()
    ]
    blocks: list[Block] = [
        Text("Each formula stands with its numbers in the tables above. These are the counts that they use.")
    ]
    blocks += [
        Grid(
            ("Count", "Meaning", ">Value", "", "Count", "Meaning", ">Value"),
            [[*a, "", *b] for a, b in zip(counts[:8], counts[8:], strict=True)],
            (10, 31, 10, 3, 9, 32, 10),
        ),
        Text("How we read the HIMSS table", "heading"),
    ]
    blocks += [Text(reading, "finding") for reading in READINGS]
    blocks += [Text("How the findings and limits are chosen", "heading")]
    blocks += [
        Text(f"Finding {place}: {finding.rule}", "finding")
        for place, finding in enumerate(summary.findings, 1)
    ]
    if summary.trends:
        limits = (
            "Control limits are three sigma on Laney's p′ chart, over "
            f"the final months shown, given at least {FEWEST_FOR_LIMITS}."
        )
        blocks.append(Text(limits, "finding"))
    if summary.imports:
        forms = [note for note in summary.imports if note.rows == 1]
        rows = [
            [str(n.number), n.made, n.kind, count(n.rows), count(n.in_period)]
            for n in summary.imports
            if n.rows != 1
        ]
        rows += [["", "", "Single pairs", count(len(forms)), count(len(forms))]] * bool(forms)
        blocks += [Text("The imports that this period rests on", "heading")]
        blocks.append(
            Grid(("Import", "Made", "Kind", ">Rows", ">In this period"), rows, (12, 26, 26, 16, 20))
        )
    return blocks
