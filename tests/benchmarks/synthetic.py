"""Large synthetic pair files, in several shapes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

SHAPES = {
    "typical": {},
    "large-groups": {"group": 40},
    "one-cluster": {"chained": True},
    "no-scores": {"scores": False},
    "all-decided": {"decided": 1.0},
    "none-decided": {"decided": 0.0},
    "long-log": {"decided": 0.0},  # see history.py
}


def _words(rng, count):
    syllables = np.array(
        [a + b for a in "bcdfghjklmnprstvwz" for b in ("a", "e", "i", "o", "u", "an", "el", "or")]
    )
    return pa.array(["".join(rng.choice(syllables, rng.integers(2, 5))).title() for _ in range(count)])


def _digits(values, width):
    return pc.utf8_lpad(pa.array(values).cast(pa.string()), width, "0")


def _days(days):
    return pa.array(days.astype(np.int32), pa.date32()).cast(pa.string())


def records(person, rng):
    """A record for each entry; entries with the same number are one person, with the usual slips."""
    count, people = len(person), int(person.max()) + 1

    def trait(values, slips):
        own = values[person]
        return np.where(rng.random(count) < slips, rng.permutation(own), own)

    def name(distinct, slips):
        return _words(rng, distinct).take(trait((distinct * rng.random(people) ** 3).astype(int), slips))

    home = trait(np.arange(people), 0.2)
    number = _digits(rng.integers(1, 9999, people)[home], 1)
    street = _words(rng, 4000).take(rng.integers(0, 4000, people)[home])
    return {
        "id": _digits(rng.permutation(count) + 1000, 8),
        "first_name": name(5000, 0.1),
        "last_name": name(40_000, 0.1),
        "birth_date": _days(trait(rng.integers(-12_000, 19_000, people), 0.05)),
        "sex": pa.array(["F", "M"]).take(trait(rng.integers(0, 2, people), 0.02)),
        "ssn": pc.if_else(
            rng.random(count) < 0.2, "", _digits(trait(rng.integers(10**8, 6 * 10**8, people), 0.05), 9)
        ),
        "address": pc.binary_join_element_wise(number, street, "St", " "),
        "zip": _digits(rng.integers(10_000, 10_900, people)[home], 5),
        "phone": _digits(trait(rng.integers(2 * 10**9, 9 * 10**9, people), 0.2), 10),
        "facility": pa.array([f"Site {n}" for n in range(12)]).take(rng.integers(0, 12, count)),
    }


def write_pairs(path, count, seed, group=2, scores=True, decided=0.6, chained=False):
    """24 months of pairs among twice as many records. A tenth are in triangles, unless `group` is larger."""
    rng = np.random.default_rng(seed)
    left, right = 2 * np.arange(count), 2 * np.arange(count) + 1
    if group > 2:
        base = np.arange(count) // (2 * group) * group
        left = rng.integers(0, group, count)
        left, right = base + left, base + (left + rng.integers(1, group, count)) % group
    else:
        corner = np.arange(0, count - 2, 30)
        left[corner + 1], left[corner + 2], right[corner + 2] = right[corner], left[corner], right[corner + 1]
    true = rng.random(count) < 0.7
    if chained:  # as by a linker with no threshold, whose weak pairs join nearly everyone
        true = np.arange(count) < count // 5
        left[~true] = rng.integers(0, count // 2, np.count_nonzero(~true))
        right[~true] = (left[~true] + rng.integers(2, count // 4, np.count_nonzero(~true))) % (count // 2)
    people = records(np.arange(2 * count) // group, rng)
    columns = {"date": _days(rng.integers(20_089, 20_819, count))}
    if scores:
        columns["probability"] = np.where(true, rng.beta(5, 2, count), rng.beta(2, 4, count)).round(6)
    columns["verdict"] = pa.array(["false", "true", ""]).take(np.where(rng.random(count) < decided, true, 2))
    columns |= {
        f"{name}_{side}": column.take(rows)
        for name, column in people.items()
        for side, rows in (("a", left), ("b", right))
    }
    _write(columns, path)
    return people["id"], columns


def _write(columns, path):
    pa.csv.write_csv(pa.table(columns), path, pa.csv.WriteOptions(quoting_style="none"))


def write_companions(folder, ids, columns, seed):
    """What the other commands read: verdicts for a tenth of the pairs, the truth, blocks and facts."""
    rng, pairs = np.random.default_rng(seed), len(ids) // 2
    some = rng.choice(pairs, pairs // 10, replace=False)
    sides = {name: columns[name] for name in ("id_a", "id_b")}
    verdicts = pa.array(["false", "true"]).take(rng.integers(0, 2, len(some)))
    _write(
        {name: side.take(some) for name, side in sides.items()} | {"verdict": verdicts},
        folder / "verdicts.csv",
    )
    _write(sides | {"probability": rng.random(pairs).round(6)}, folder / "scored.csv")
    number = np.arange(len(ids))
    strays = np.where(rng.random(len(ids)) < 0.2, len(ids) + number, number)
    _write({"id": ids, "entity_id": np.where(strays == number, number // 2, strays)}, folder / "truth.csv")
    _write({"id": ids[:pairs], "block": strays[:pairs] // 8}, folder / "blocks.csv")
    months = [f"{year}-{month:02}" for year in (2025, 2026) for month in range(1, 13)]
    _write({"Month": months, "EDS": [20 * pairs] * 24, "TRP": [pairs] * 24}, folder / "facts.csv")


if __name__ == "__main__":
    import sys
    import time
    from pathlib import Path

    import pandas as pd

    folder, count, seed, shape = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), SHAPES[sys.argv[4]]
    write_companions(folder, *write_pairs(folder / "pairs.csv", count, seed, **shape), seed)
    write_pairs(folder / "more.csv", count // 10, seed + 1, **shape)
    start = time.perf_counter()
    pd.read_csv(folder / "pairs.csv", dtype=str)
    print(f"baseline\t{time.perf_counter() - start}")
