"""The HIMSS KPIs and their companions, from counts."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from .figure import Figure, ratio

Counts = Mapping[str, float | None]
NEEDS_PAIRS = "Part of this period was entered as counts, and this figure needs the pairs."
_NO_PAIRS = "The EMPI listed no pairs in this period."


def kpis(counts: Counts) -> dict[str, Figure]:
    """Beside the catalog's counts it takes REPORTED_TRUE and STANDING_RECORDS, if they are known."""
    tem, tp, fpmp, imp, fnmp, tnmp = (
        counts[name] or 0 for name in ("TEM", "TP", "FPMP", "IMP", "FNMP", "TNMP")
    )

    def of_pairs(numerator: float, denominator: float = tem) -> Figure:
        return ratio(numerator, denominator, _NO_PAIRS, percent=True)

    def of_fact(numerator: float | None, fact: str) -> Figure:
        missing = f"{fact} has not been entered for this period." if counts.get(fact) is None else NEEDS_PAIRS
        return ratio(numerator, counts.get(fact), f"{fact} is zero.", percent=True, if_missing=missing)

    return {
        "EDAR": of_fact(tem, "EDS"),
        "EDDR": of_fact(counts.get("EDD"), "EDS"),
        "DCR": of_fact(tem / 2, "TRP"),
        "TMR": of_pairs(tp + fnmp, tem + fnmp),
        "FPMR": of_pairs(fpmp),
        "FNR": of_pairs(fnmp),
        "IMR": of_pairs(imp),
        "MAR": of_pairs(tp + tnmp, tem + fnmp + tnmp),
        "MER": of_pairs(fpmp + fnmp),
        "TMR_AS_PRINTED": of_pairs(tp + fnmp),
        "MAR_AS_PRINTED": of_pairs(tp + fnmp + tnmp),
        "FNR_OF_REPORTED": ratio(
            counts.get("REPORTED_TRUE"), counts.get("TENM"), "Nobody reported a pair.", True, NEEDS_PAIRS
        ),
        "CONFIRMED_DCR": of_fact(counts.get("CDR"), "TRP"),
        "DUPLICATE_RECORD_RATE": of_fact(counts.get("STANDING_RECORDS"), "EDS"),
    }


def with_bounds(figures: dict[str, Figure], counts: Counts, reported: int, audit: int) -> dict[str, Figure]:
    """Adds the range in which each rate must end, given the pending pairs of each origin.

    Each rate is a ratio of sums, so it is extreme when all pending pairs of an origin go one way.
    """
    ends = []
    ways = ("TP", "FPMP", "IMP"), (("FNMP", "REPORTED_TRUE"), ("TNMP",), ()), (("FNMP",), ())
    for listed_way, reported_way, audit_way in product(*ways):
        final = dict(counts)
        moves = [(listed_way, counts["PENDING"] or 0)]
        moves += [(name, reported) for name in reported_way] + [(name, audit) for name in audit_way]
        for name, more in moves:
            if (count := final.get(name)) is not None:
                final[name] = count + more
        ends.append(kpis(final))

    def bounded(name: str) -> Figure:
        values = [value for end in ends if (value := end[name].value) is not None]
        moving = values and min(values) < max(values)
        return replace(figures[name], bounds=(min(values), max(values))) if moving else figures[name]

    return {name: bounded(name) for name in figures}
