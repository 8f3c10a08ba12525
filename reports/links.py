"""The pairs behind each number."""

from ..core.model import Origin, Verdict
from ..core.period import Period
from ..core.review.selection import Selection

LISTED = (Origin.ALGORITHM,)
OUTSIDE = (Origin.REPORTED, Origin.AUDIT)
_TRUE, _FALSE = (Verdict.TRUE,), (Verdict.FALSE,)
_COUNTS = {
    "TEM": ((LISTED, ()),),
    "TP": ((LISTED, _TRUE),),
    "FPMP": ((LISTED, _FALSE),),
    "IMP": ((LISTED, (Verdict.INDETERMINATE,)),),
    "LINKED": (((Origin.LINKED,), ()),),
    "TENM": (((Origin.REPORTED,), ()),),
    "FNMP": ((OUTSIDE, _TRUE),),
    "TNMP": (((Origin.REPORTED,), _FALSE),),
    "tn": ((OUTSIDE, _FALSE),),
    "reported true": (((Origin.REPORTED,), _TRUE),),
    "false links": (((Origin.LINKED,), _FALSE),),
}
# Each figure's numerator and denominator, as sums of the counts above.
_PARTS = {
    "TMP": ("TP+FNMP", ""),
    "CDR": ("TP+FNMP", ""),
    "EDAR": ("TEM", ""),
    "DCR": ("TEM", ""),
    "TMR": ("TP+FNMP", "TEM+FNMP"),
    "FPMR": ("FPMP", "TEM"),
    "FNR": ("FNMP", "TEM"),
    "IMR": ("IMP", "TEM"),
    "MAR": ("TP+TNMP", "TEM+FNMP+TNMP"),
    "MER": ("FPMP+FNMP", "TEM"),
    "TMR_AS_PRINTED": ("TP+FNMP", "TEM"),
    "MAR_AS_PRINTED": ("TP+FNMP+TNMP", "TEM"),
    "FNR_OF_REPORTED": ("reported true", "TENM"),
    "CONFIRMED_DCR": ("TP+FNMP", ""),
    "FALSE_LINK_RATE": ("false links", "LINKED"),
    "precision": ("TP", "TP+FPMP"),
    "recall": ("TP", "TP+FNMP"),
    "f1": ("TP", "TP+FPMP+FNMP"),
    "accuracy": ("TP+tn", "TP+FPMP+FNMP+tn"),
    "specificity": ("tn", "tn+FPMP"),
    "false_positive_rate": ("FPMP", "FPMP+tn"),
    "miss_rate": ("FNMP", "FNMP+TP"),
}


def _sum(counts: str, period: Period) -> Selection:
    return Selection(
        period=period, any_of=tuple(kind for name in counts.split("+") for kind in _COUNTS[name])
    )


def behind(name: str, period: Period) -> Selection:
    """For a count, or a figure's numerator."""
    if name in ("EDD", "EDDR", "DUPLICATE_RECORD_RATE"):
        return Selection("standing", period)
    if name in ("PENDING", "CLOSED"):
        return Selection("unsettled" if name == "PENDING" else "closed", period, LISTED)
    if name in _COUNTS or name in _PARTS:
        return _sum(name if name in _COUNTS else _PARTS[name][0], period)
    return Selection(period=period, verdicts=_TRUE + _FALSE, scores=(float("-inf"), float("inf")))


def beneath(name: str, period: Period) -> Selection | None:
    """For a figure's denominator, unless that is a fact."""
    counts = _PARTS.get(name, ("", ""))[1]
    return _sum(counts, period) if counts else None
