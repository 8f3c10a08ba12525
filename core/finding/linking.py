"""Splink, trained without labels on whichever fields there are."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Array, numbers
from ..problems import Cancelled, Problem
from ..progress import Progress
from .preparing import Block

LOWEST_PROBABILITY = 0.1
_TRAINING_PAIRS = 300_000


def require_splink() -> None:
    try:
        import splink  # noqa: F401
    except ImportError:
        raise Problem(
            'Finding duplicates needs the find extra. In the MatchDesk folder, run: pip install ".[find]"'
        ) from None


def _comparison(field: str, fields: set[str]) -> Any:
    import splink.comparison_level_library as levels
    import splink.comparison_library as library

    exact = levels.ExactMatchLevel(field, term_frequency_adjustments=field in ("first_name", "last_name"))
    near = []
    if field in ("first_name", "last_name"):
        other = "last_name" if field == "first_name" else "first_name"
        near += [levels.JaroWinklerLevel(field, 0.9)]
        near += [levels.CustomLevel(f"{field}_l = {other}_r OR {other}_l = {field}_r", "Swapped")] * (
            other in fields
        )
        near += [levels.JaroWinklerLevel(field, 0.75)]
    elif field in ("birth_date", "ssn"):
        near += [levels.LevenshteinLevel(field, 1), levels.LevenshteinLevel(field, 2)]
    elif field == "email":
        near += [levels.JaroWinklerLevel(field, 0.93)]
    elif field == "middle_name":
        near += [levels.CustomLevel("left(middle_name_l, 1) = left(middle_name_r, 1)", "Initial")]
    return library.CustomComparison([levels.NullLevel(field), exact, *near, levels.ElseLevel()], field)


def _home(fields: set[str]) -> Any:
    """Address, phone and town as one comparison. A move is one disagreement, not four."""
    import splink.comparison_level_library as levels
    import splink.comparison_library as library

    tests = {
        "address": "jaro_winkler_similarity(address_l, address_r) >= 0.93",
        "phone": "phone_l = phone_r",
        "zip": "zip_l = zip_r",
        "city": "jaro_winkler_similarity(city_l, city_r) >= 0.93",
    }
    door, town = (
        [tests[field] for field in two if field in fields] for two in (("address", "phone"), ("zip", "city"))
    )
    conditions = [f"({' OR '.join(door)}) AND ({' OR '.join(town)})"] if door and town else []
    conditions += [" OR ".join(door), " AND ".join(town), " OR ".join(town)]
    unknown = " AND ".join(f"({field}_l IS NULL OR {field}_r IS NULL)" for field in tests if field in fields)
    steps = [
        levels.CustomLevel(sql, f"Level {place}")
        for place, sql in enumerate(dict.fromkeys(filter(None, conditions)))
    ]
    return library.CustomComparison(
        [levels.CustomLevel(unknown, "Unknown").configure(is_null_level=True), *steps, levels.ElseLevel()],
        "home",
    )


@contextlib.contextmanager
def _database(progress: Progress, stage: list[Any]) -> Iterator[Any]:
    """In memory only. A watcher reports progress during long queries, and interrupts one on cancelling."""
    import duckdb

    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(config={"temp_directory": "", **offline})
    connection.execute("SET enable_progress_bar = false")
    done, cancelled = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            try:
                progress(*stage)
            except Cancelled:
                cancelled.set()
                connection.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield connection
    except Exception as error:
        if cancelled.is_set():
            raise Cancelled from None
        if "out of memory" in str(error).lower():
            raise Problem(
                "This computer has too little memory for that extract. Search part of it at a time."
            ) from None
        raise
    finally:
        done.set()
        watcher.join()
        connection.close()


def likely_pairs(
    columns: dict[str, pa.Array], blocks: list[Block], progress: Progress
) -> tuple[Array, Array, Array]:
    """The rows of each likely pair, and its probability."""
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink.internals.exceptions import EMTrainingException

    rows = len(blocks[0].key)
    keys = {f"key_{place}": pa.array(block.key, mask=block.key < 0) for place, block in enumerate(blocks)}
    home = columns.keys() & {"address", "phone", "zip", "city"}
    fields = [field for field in columns if field not in home and (field != "state" or not home)]
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=[_comparison(field, set(fields)) for field in fields] + ([_home(home)] if home else []),
        blocking_rules_to_generate_predictions=[block_on(key) for key in keys],
        probability_two_random_records_match=min(
            0.5, 2 * _expected_pairs(columns, blocks) / (rows * (rows - 1))
        ),
        retain_matching_columns=False,
    )
    stage: list[Any] = ["Learning what agreement means here", 0.0]
    with _database(progress, stage) as connection:
        table = DuckDBAPI(connection).register(pa.table({"unique_id": np.arange(rows)} | columns | keys))
        linker = Linker(table, settings, log_level=None)
        logging.getLogger("splink").setLevel(logging.CRITICAL)
        linker.training.estimate_u_using_random_sampling(max_pairs=2e6, seed=1)
        for place in _training_blocks(blocks):
            stage[1] += 0.12
            progress(*stage)
            # Naming the block's fields tells Splink not to learn about them from it.
            same = " AND ".join(f"l.{field} = r.{field}" for field in blocks[place].fields)
            every = max(1, blocks[place].comparisons // _TRAINING_PAIRS)
            rule = f"l.key_{place} = r.key_{place} AND l.key_{place} % {every} = 0 AND {same}"
            with contextlib.suppress(EMTrainingException):
                linker.training.estimate_parameters_using_expectation_maximisation(
                    rule, estimate_without_term_frequencies=True
                )
        stage[:] = "Comparing records", 0.5
        progress(*stage)
        found = linker.inference.predict(threshold_match_probability=LOWEST_PROBABILITY).as_pyarrow_table()
    left, right, probability = (
        numbers(found[name]) for name in ("unique_id_l", "unique_id_r", "match_probability")
    )
    return left, right, probability


def _training_blocks(blocks: list[Block]) -> list[int]:
    """Up to three with no field in common, so that each field is learnt from another's block."""
    preferred = ("birth_date", "last_name", "ssn", "phone", "email", "first_name", "address", "zip", "city")
    chosen, used = [], set()
    for place in sorted(
        range(len(blocks)), key=lambda place: sorted(map(preferred.index, blocks[place].fields))
    ):
        if used.isdisjoint(blocks[place].fields) and len(chosen) < 3:
            chosen.append(place)
            used.update(blocks[place].fields)
    return chosen


def _expected_pairs(columns: dict[str, pa.Array], blocks: list[Block]) -> float:
    """A rough count of the true pairs, as the model's prior: those that agree on a strong identifier."""
    strong = [
        b.comparisons for b in blocks if set(b.fields) in ({"ssn"}, {"email"}, {"birth_date", "first_name"})
    ]
    rows = len(next(iter(columns.values())))
    return max(1.0, min(2.0 * rows, max(strong, default=min(block.comparisons for block in blocks))))
