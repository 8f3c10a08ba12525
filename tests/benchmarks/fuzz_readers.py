"""Feeds damaged files to the readers. Anything but a result or a clear refusal is a fault.

python tests/benchmarks/fuzz_readers.py [SECONDS]
"""

import contextlib
import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from itertools import count, takewhile
from pathlib import Path

import pandas as pd
import pyarrow.csv
import pyarrow.parquet
from matchdesk.core import analysis, facts
from matchdesk.core.importing.importing import Importer
from matchdesk.core.importing.request import Request
from matchdesk.core.intake.reading import read_sheet
from matchdesk.core.problems import Problem
from matchdesk.core.workspace import Workspace

PAIRS = (Path(__file__).parents[1] / "data/worked-example/pairs.csv").read_bytes()
GROUPS = (
    b"Report\nSet;MRN;Name;DOB;Date;Score;Status;Created\n"
    b'1;007;"HALE JR, ROB";3/14/80;4-Mar-26 1:05 PM;87%;Open;45000\n'
    b";8;Ann Lee;19800304;;0,5;;\n2;9;X;;2026-01-05T10:00:00Z;1;Auto-linked;\n;10;;1/1/1900;;;;\nTotal;4\n"
)
OTHERS = (
    b"id,block,entity_id,source\n1,a,1,x\n2,a,1,y\n3,b,2,y\n",
    b"Month,EDS,TRP,Facility\nJan-26,1200,30,\n2026-02,,4,N\n",
)
PIECES = (
    *(bytes([c]) for c in b',;\t|"\n\r\0\xff%-:/.09e '),
    b"NaN",
    b"inf",
    b"1e999",
    b"99999999",
    "²٣ñ".encode(),
    b"backlog",
    b"",
)


def seeds():
    workbook, parquet = io.BytesIO(), io.BytesIO()
    pd.read_csv(io.BytesIO(PAIRS)).to_excel(workbook, engine="xlsxwriter", index=False)
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(io.BytesIO(PAIRS)), parquet, compression="none")
    return [
        PAIRS,
        PAIRS,
        GROUPS,
        GROUPS,
        *OTHERS,
        PAIRS.decode().encode("utf-16"),
        workbook.getvalue(),
        parquet.getvalue(),
        *((Path(__file__).parents[1] / f"data/padded.{kind}").read_bytes() for kind in ("xls", "ods")),
    ]


def mutated(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.8:
        output = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as target:
            for name in source.namelist():
                target.writestr(
                    name, mutated(source.read(name), rng) if rng.random() < 0.2 else source.read(name)
                )
        return output.getvalue()
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice(PIECES) if rng.random() < 0.8 else data[other : other + rng.randint(1, 30)]
        data = (
            data[:at]
            + piece
            + data[at + rng.choice((0, 1, len(piece), len(piece), 12, 9999 * (rng.random() < 0.2))) :]
        )
    return data


def faults(folder, cases):
    """Yields each case that raised something unexpected, with where."""
    path, originals = folder / "case", seeds()
    with Workspace.create(folder / "fuzz.matchdesk", "a fuzzer's own phrase") as workspace:
        request = Request(path, date="backlog", date_order="mdy", skip_bad_rows=True, ids="shared")
        readers = (
            lambda: Importer(workspace, request, read_sheet(path)).run(trial=True),
            lambda: analysis.evaluate(path, path),
            lambda: analysis.blocking(path, path),
            lambda: facts.import_facts(workspace, path),
        )
        for case in cases:
            rng = random.Random(case)
            path.write_bytes(mutated(rng.choice(originals), rng))
            for read in readers:
                try:
                    with contextlib.suppress(Problem):
                        read()
                except Exception as error:
                    frames = [
                        f
                        for f in traceback.extract_tb(error.__traceback__)
                        if "site-packages" not in f.filename
                    ]
                    yield (
                        case,
                        f"{type(error).__name__} at {Path(frames[-1].filename).name}:{frames[-1].lineno}",
                    )


if __name__ == "__main__":
    end, numbers, seen = time.time() + float(sys.argv[1] if sys.argv[1:] else 600), count(), set()
    with tempfile.TemporaryDirectory() as scratch:
        for number, place in faults(Path(scratch), takewhile(lambda _: time.time() < end, numbers)):
            if place not in seen:
                seen.add(place)
                print(number, place, flush=True)
    print(f"{next(numbers):,} cases, {len(seen)} kinds of fault")
