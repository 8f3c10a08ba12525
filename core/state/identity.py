"""Which record an id means."""

import numpy as np
import pyarrow as pa

from ..arrays import Array, Texts, encoded, filled, pc, positions


def sources(source: Texts, facility: Texts, per_facility: bool) -> Texts:
    return pc.if_else(pc.equal(source, ""), facility, source) if per_facility else source


def keys(source: Texts, id_: Texts) -> Texts:
    # Most files have no sources. Intake removes control characters, so the separator is in no id.
    named = filled(source)
    return pc.if_else(named, pc.binary_join_element_wise(source, id_, "\x1f"), id_) if named.any() else id_


def record_numbers(new_keys: Texts, known_keys: Texts, known_records: Array) -> Array:
    """The record of each key; unknown keys get the next numbers, in order of appearance."""
    codes, distinct = encoded(new_keys)
    found = positions(distinct, known_keys)
    records = np.append(known_records, -1)[found]
    unknown = found < 0
    records[unknown] = known_records.max(initial=-1) + 1 + np.arange(unknown.sum())
    return records[codes].astype(np.int32)


def joined(chunks: list[pa.Array]) -> Texts:
    return pa.chunked_array(chunks, None if chunks else pa.string())
