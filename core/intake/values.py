"""Scores, verdicts and origins as files spell them."""

import re

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, by_value, filled, matches, numbers, pc
from ..model import Origin, Scale, Verdict
from ..problems import Problem

UNKNOWN = -1
NO_ORIGIN = -2


def _spellings(table: dict[int, str]) -> dict[str, int]:
    return {word: int(code) for code, listed in table.items() for word in listed.split()}


_VERDICTS = _spellings(
    {
        Verdict.NONE: """pending pendingreview needsreview inprogress inreview open unreviewed notreviewed
            undecided notdecided new todo skip skipped disputed na nan null none""",
        Verdict.TRUE: """true t yes y 1 match matched truematch duplicate dup trueduplicate confirmed
            confirmedduplicate confirmedmatch same sameperson samepatient isduplicate merge merged
            link linked""",
        Verdict.FALSE: """false f no n 0 nonmatch nomatch notmatch notamatch falsematch notaduplicate
            notduplicate nonduplicate notdup notadup different differentperson differentpeople
            differentpatient differentpatients notthesame notsame distinct falsepositive rejected
            donotmerge""",
        Verdict.INDETERMINATE: """indeterminate indeterminatematch unsure notsure uncertain maybe unknown
            undetermined unclear inconclusive ambiguous cannotdetermine unabletodetermine ? u""",
    }
)
_ORIGINS = _spellings(
    {
        Origin.LINKED: """linked autolinked autolink automerged automerge automatched automatch auto automatic
            automaticallylinked systemlinked""",
        Origin.ALGORITHM: "algorithm empi system listedbytheempi",
        Origin.REPORTED: "reported manual reportedbyaperson",
        Origin.AUDIT: "audit foundinanaudit",
    }
)


def _squeezed(text: str) -> str:
    return re.sub(r"^([01])[.,]0+$|[\s_/#\\-]|\.$", r"\1", text.lower())


def read_verdicts(column: Texts) -> Array:
    def read(text: str) -> int:
        word = _squeezed(text)
        return UNKNOWN if re.match(r"-\d", text) else _VERDICTS.get(word, UNKNOWN if word else 0)

    return by_value(column, read, np.int8)


def read_origins(column: Texts) -> Array:
    return by_value(
        column, lambda text: _ORIGINS.get(_squeezed(text), UNKNOWN if text else NO_ORIGIN), np.int8
    )


def auto_linked(status: Texts) -> Array:
    """Plain "Linked" is not enough here, since a reviewer may have done it."""
    return (read_origins(status) == int(Origin.LINKED)) & (read_verdicts(status) == UNKNOWN)


def no_value(column: Texts) -> Array:
    """As R, pandas, SQL and Excel write an empty cell."""
    return matches(column, r"^(|na|nan|nat|null|none|#?n/a|\\n|-+)$")


def read_numbers(column: Texts, file: str, heading: str) -> tuple[Array, Array, Array]:
    """The numbers (NaN where there is none), which had a percent sign, and which cannot be read."""
    nothing = np.zeros(len(column), bool)
    try:
        values = numbers(pc.if_else(filled(column), column, "nan").cast(pa.float64()))
        return values, nothing, nothing
    except pa.ArrowInvalid:
        pass
    percent = numbers(pc.ends_with(column, "%"))
    plain = pc.replace_substring(pc.replace_substring_regex(column, r"[\s\x{a0}\x{202f}%]|^\+", ""), "−", "-")
    grouped = matches(plain, r"^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$")
    if (matches(plain, r",\d+(e[-+]?\d+)?$") & ~grouped).any():
        plain = pc.replace_substring(pc.replace_substring_regex(plain, r"\.(\d{3},)", r"\1"), ",", ".")
    elif grouped.any():
        if not matches(plain, r"\.|,.*,").any():
            raise Problem(
                f"{file}, column {heading}: a number such as 1,234 could have a decimal comma or a thousands "
                "separator. Format the column without separators, or with a decimal point, and save it again."
            )
        plain = pc.replace_substring(plain, ",", "")
    readable = matches(plain, r"^-?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$")
    values = numbers(pc.if_else(readable, plain, "nan").cast(pa.float64()))
    return values, percent, ~readable & ~no_value(column)


def without_point_zero(ids: Texts) -> Texts:
    """A whole column of 123.0 is what pandas makes of whole numbers when one is missing."""
    floats = pc.any(pc.ends_with(ids, ".0")).as_py() and matches(ids, r"^(\d+\.0)?$").all()
    return pc.replace_substring(ids, ".0", "") if floats else ids


def comparable(values: Array, scale: Scale) -> Array:
    """Scores as probabilities, or as they are if they only rank."""
    if scale == Scale.WEIGHT:
        odds = np.exp2(np.clip(values, -1074, 1000))
        return odds / (1 + odds)
    return values / 100 if scale == Scale.PERCENT else values
