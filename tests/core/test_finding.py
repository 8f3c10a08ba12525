import csv
from datetime import date

import pytest
from matchdesk.core.demo.hospital import Hospital
from matchdesk.core.finding.finding import find_duplicates
from matchdesk.core.importing.request import Request
from matchdesk.core.model import FIELDS, Origin
from matchdesk.core.problems import Cancelled
from support import CASES, as_csv, exported, needs_cases

pytest.importorskip("splink")


def queued(workspace):
    return {frozenset((row["id_a"], row["id_b"])) for row in exported(workspace)}


@pytest.fixture
def extract(tmp_path):
    rows = [row for row in Hospital(date(2026, 6, 15)).rows() if row["verdict"]]
    names = ["id", *(name for name in FIELDS if f"{name}_a" in rows[0])]
    (tmp_path / "extract.csv").write_text(
        as_csv([names, *([row[f"{n}_{side}"] for n in names] for row in rows for side in "ab")]), "utf-8"
    )
    return tmp_path / "extract.csv", {
        frozenset((r["id_a"], r["id_b"])) for r in rows if r["verdict"] == "true"
    }


def test_the_demo_hospitals_duplicates_are_found(workspace, extract):
    path, true = extract
    first = find_duplicates(workspace, Request(path, origin=Origin.AUDIT), limit=100)
    assert len(queued(workspace) & true) >= 95
    rest = find_duplicates(workspace, Request(path, origin=Origin.AUDIT))
    found = queued(workspace)
    assert len(found & true) >= 0.99 * len(true) and len(found) <= 1.5 * len(true)
    assert (first.queued, rest.known) == (100, 100) and rest.reduction_ratio.value > 0.95
    row = exported(workspace)[0]
    assert (row["origin"], row["date"]) == ("audit", max(row["created_a"], row["created_b"]))


def test_a_search_can_be_cancelled(workspace, extract):
    def cancel(stage, share):
        if stage == "Comparing records":
            raise Cancelled

    with pytest.raises(Cancelled):
        find_duplicates(workspace, Request(extract[0]), progress=cancel)
    assert workspace.register.imports == []


@needs_cases
def test_febrl(workspace):
    find_duplicates(workspace, Request(CASES / "splink-febrl3/records.csv"))
    entity = dict(csv.reader((CASES / "splink-febrl3/truth.csv").read_text().splitlines()))
    found = queued(workspace)
    true = sum(len({entity[record] for record in pair}) == 1 for pair in found)
    assert true >= 0.99 * 6538 and len(found) <= 1.5 * 6538
    assert exported(workspace)[0]["date"] == "backlog"
