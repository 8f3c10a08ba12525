import io
from datetime import date, datetime
from itertools import combinations

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from matchdesk.core.importing.deciding import import_verdicts
from matchdesk.core.importing.importing import import_pairs
from matchdesk.core.importing.request import Request
from matchdesk.core.intake import limits
from matchdesk.core.intake.dates import DateReader, read_date
from matchdesk.core.intake.faults import BadRows, Faults
from matchdesk.core.intake.pairs import layout_of, read_pairs
from matchdesk.core.intake.people import split_name
from matchdesk.core.intake.reading import read_sheet
from matchdesk.core.model import Origin, Verdict
from matchdesk.core.problems import Problem, Question
from matchdesk.core.review.deciding import decide
from support import CASES, ROOT, as_csv, counts, exported, load, needs_cases

CLEAN = (
    "id_a,id_b,date,probability,verdict,last_name_a,last_name_b,birth_date_a,birth_date_b\n"
    "00123,123,2026-03-14,0.87,true,Muñoz,NA,1980-03-24,1980-03-24\n"
    "7,8,2026-03-04,0.5,false,Null,O'Neil,1975-11-30,1975-11-03\n"
)
BODY = CLEAN.split("\n", 1)[1]


def workbook(*sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(
        data, {"in_memory": True, "default_date_format": "m/d/yy", "strings_to_formulas": False}
    ) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return data.getvalue()


def parquet(rows):
    data = io.BytesIO()
    pa.parquet.write_table(pa.table(list(map(list, zip(*rows[1:], strict=True))), names=list(rows[0])), data)
    return data.getvalue()


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "european": "sep=;\n"
    + CLEAN.replace(",", ";")
    .replace("0.", "0,")
    .replace("2026-03-14", "14.03.2026")
    .replace("2026-03-04", "04.03.2026"),
    "pipes and spaces": CLEAN.replace(",", " | "),
    "space before quotes": CLEAN.replace(",Null", ', "Null"'),
    "report": "Duplicate report, March\n\n"
    + CLEAN.replace("\n7", f"\n,,,\n\nDuplicate report, March\n{CLEAN.splitlines()[0]}\n7")
    + "Total,2\n",
    "trailing separators": CLEAN.replace("24\n", "24,,\n"),
    "hospital": "MRN 1,MRN 2,Date Identified,Match Score,Decision,Surname 1,Surname 2,DOB 1,DOB 2\n"
    "00123,123,3/14/2026 11:59 PM,87%,Duplicate,Muñoz,NA,03/24/1980,19800324\n"
    "7,8,4-Mar-26,50%,Not a duplicate,Null,O'Neil,11/30/1975,11/3/1975\n",
    "prefixes": (
        "Patient A MRN,Patient B MRN,DATE,Probability,Verdict,Patient "
        "A Last Name,Patient B Last Name,Patient A DOB,Patient B DOB\n"
    )
    + BODY,
    "left and right": "leftId,rightId,date,match_probability,verdict,left_last,right_last,leftDob,right_dob\n"
    + BODY,
    "twice": "MRN,MRN,Date,Probability,Verdict,Last Name,Last Name,DOB,DOB\n" + BODY,
    "duplicate": (
        "MRN,Duplicate MRN,Date,Probability,Verdict,Last Name,Duplicate Last Name,DOB,Duplicate DOB\n"
    )
    + BODY,
    "xls": (ROOT / "tests/data/synthetic.xls").read_bytes(),
    "kept as text": CLEAN.replace("00123", '="00123"'),
    "workbook": workbook(
        [["Notes"]],
        [
            ["March"],
            [],
            CLEAN.splitlines()[0].split(","),
            [
                "00123",
                123,
                datetime(2026, 3, 14, 23, 59),
                0.87,
                True,
                "Muñoz",
                "NA",
                date(1980, 3, 24),
                29304,
            ],
            [7.0, 8, 46085, 0.5, 0, "Null", "O'Neil", date(1975, 11, 30), "1975-11-03"],
        ],
    ),
    "grouped": "Set,MRN,Date,Probability,Verdict,Last Name,Birth Year,Birth Month,Birth Day\n"
    "1,00123,2026-03-14,0.87,Y,Muñoz,1980,3,24\n,123,,,,NA,1980,Mar,24\n"
    "2,7,2026-03-04,0.5,N,Null,1975,11,30\n,8,,,,O'Neil,1975,11,3\n3,9,2026-03-04,,,Alone,1970,1,1\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(new_workspace, name):
    clean, saved = new_workspace(), new_workspace()
    load(clean, CLEAN)
    load(saved, SAVED[name])
    rows = exported(saved)
    assert rows == exported(clean)
    assert [rows[0][key] for key in ("id_a", "id_b", "last_name_a", "last_name_b")] == [
        "00123",
        "123",
        "Muñoz",
        "NA",
    ]


NAME = st.text("abcXYZ ñéÉüß'-,\";|", min_size=1, max_size=9).map(lambda text: f"N{text}n")
GROUPS = st.lists(st.lists(NAME, min_size=2, max_size=4), min_size=1, max_size=5)
CONTAINERS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "cp1252": lambda rows: as_csv(rows, delimiter=";").encode("cp1252"),
    "utf-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "pipes": lambda rows: as_csv(rows, delimiter="|").encode("utf-8-sig"),
    "xlsx": workbook,
    "parquet": parquet,
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("layout", ["pairs", "groups", "first rows"])
@given(names=GROUPS)
def test_random_tables_read_back(tmp_path, container, layout, names):
    groups = [[(f"0{g}{n}", name) for n, name in enumerate(group)] for g, group in enumerate(names)]
    expected = [two for group in groups for two in combinations(group, 2)]
    if layout == "pairs":
        rows = [("MRN 1", "Surname 1", "MRN 2", "Surname 2"), *((*a, *b) for a, b in expected)]
    else:
        rows = [("Group", "MRN", "Surname")]
        rows += [
            ("" if n and layout == "first rows" else f"G{g}", *r)
            for g, group in enumerate(groups)
            for n, r in enumerate(group)
        ]
    (tmp_path / "file").write_bytes(CONTAINERS[container](rows))
    sheet = read_sheet(tmp_path / "file")
    faults = Faults(sheet)
    pairs = read_pairs(sheet, layout_of(sheet, {}), Origin.ALGORITHM, None, DateReader("", "UTC"), faults)
    people = [(row["id"], row["last_name"]) for row in pairs.people.to_pylist()]
    assert [(people[a], people[b]) for a, b in zip(pairs.left, pairs.right, strict=True)] == expected
    assert faults.count == 0


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        (",2,2026-01-05,0.5,", "id_a", "no id"),
        ("2,2,2026-01-05,0.5,", "id_b", "itself"),
        ("1.23E+11,2,2026-01-05,0.5,", "id_a", "rounded"),
        ("1,2,2026-02-30,0.5,", "date", "not a date"),
        ("1,2,,0.5,", "date", "no date"),
        ("1,2,2026-01-05,high,", "probability", "not a number"),
        ("1,2,2026-01-05,1.5,", "probability", "from 0 to 1"),
        ("1,2,2026-01-05,0.5,perhaps so", "verdict", "verdict"),
        ("1,2,2026-01-05,0.5,yes,extra", "", "more cells"),
    ],
)
def test_a_bad_row_stops_the_import_unless_it_is_skipped(workspace, row, column, cause):
    content = f"Title\nid_a,id_b,date,probability,verdict\n8,9,2026-01-05,0.5,\n\n{row}\n"
    with pytest.raises(BadRows, match=cause) as refusal:
        load(workspace, content)
    assert (refusal.value.rows[0][:2], workspace.seq) == ((5, column), 1)
    outcome = load(workspace, content, skip_bad_rows=True)
    assert (outcome.new, outcome.left_out) == (1, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id_a,id_b\n", "no pairs"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"PAR1 broken", "damaged"),
        (b"MRN,Name\n1,A\n", "which records form a pair"),
        (b'id_a,id_b,note\n1,2,"open\n3,4,x\n5,6,y\n', "quotation mark"),
        (b'id_a,id_b,note,sex_a\n1,2,"open,F\n3,4,"x",F\n', "quotation mark"),
        (",".join(f"c{n}" for n in range(501)).encode() + b"\n", "limit is 500"),
        (b"Group,MRN\n" + b"".join(b"1,%d\n" % n for n in range(limits.LARGEST_GROUP + 1)), "limit is 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_with_the_cause(workspace, content, cause):
    with pytest.raises(Problem, match=cause):
        load(workspace, content, date="backlog")


def asked(workspace, content, **options):
    with pytest.raises(Question) as question:
        load(workspace, content, **options)
    return question.value.option


def test_the_date_order_is_asked_once(workspace):
    assert asked(workspace, "id_a,id_b\n1,2") == "date"
    assert asked(workspace, "id_a,id_b,date\n1,2,03/04/2026") == "date-order"
    load(workspace, "id_a,id_b,date\n1,2,03/04/2026", date_order="dmy")
    load(workspace, "id_a,id_b,date\n3,4,05/04/2026")
    load(workspace, "id_a,id_b,date\n5,6,04/05/2026\n7,8,04/25/2026")
    assert counts(workspace, "2026-04")["TEM"] == 4


def test_per_facility_ids_rename_stored_records_and_keep_their_decisions(workspace):
    header = "id_a,id_b,facility_a,facility_b,date\n"
    load(workspace, header + "1,2,North,North,2026-01-05")
    decide(workspace, 0, Verdict.TRUE)
    second = header + "1,2,South,South,2026-01-06\n1,1,North,South,2026-01-06"
    assert asked(workspace, second) == "ids"
    assert load(workspace, second, ids="per-facility").new == 2
    assert load(workspace, header + "2,1,North,North,2026-02-05").already_decided == 1
    assert [(r["source_a"], r["verdict"]) for r in exported(workspace)] == [
        ("North", "true"),
        ("South", ""),
        ("North", ""),
    ]


def test_ids_that_lost_their_zeros_are_queried(workspace):
    load(workspace, "id_a,id_b\n0012,0034", date="2026-01-05")
    assert asked(workspace, "id_a,id_b\n12,34", date="2026-02-05") == "leading-zeros"
    assert load(workspace, "id_a,id_b\n12,34", date="2026-02-05", leading_zeros="restore").new == 0


def test_a_mapping_is_remembered_and_a_sheet_is_asked_for(workspace):
    load(
        workspace, "Keep,Drop,When\n1,2,2026-01-05", columns={"id_a": "keep", "id_b": "Drop", "date": "When"}
    )
    assert load(workspace, "Keep,Drop,When\n3,4,2026-02-05").new == 1
    two = workbook([["id_a", "id_b"], ["5", "6"]], [["id_a", "id_b"], ["7", "8"], ["7", "9"]])
    assert asked(workspace, two, date="backlog") == "sheet"
    assert load(workspace, two, date="backlog", sheet="Sheet2").new == 2


def test_status_and_threshold_set_the_origin(workspace):
    content = "MRN 1,MRN 2,Score,Status\n1,2,30,Auto-linked\n3,4,20,Open\n5,6,19.9,Open"
    load(workspace, content, date="2026-01-05", threshold=20)
    assert [row["origin"] for row in exported(workspace)] == ["linked", "algorithm", "audit"]


def test_importing_or_deciding_twice_changes_nothing(workspace):
    no_ids = "surname_a,surname_b,dob_a,dob_b\nLee,Lee,not known,not known\nKim,Kin,1980-03-04,1980-03-04\n"
    assert load(workspace, no_ids, date="backlog").new == 2
    assert load(workspace, no_ids + "\n", date="backlog").new == 0
    load(workspace, "id_a,id_b\n1,2", date="backlog")
    for verdict in ("no", "yes", "no"):
        load(workspace, f"id_a,id_b,verdict\n2,1,{verdict}", run=import_verdicts)
    assert (counts(workspace)["TP"], len(exported(workspace, "decisions"))) == (1, 2)
    with pytest.raises(BadRows, match="not in the workspace"):
        load(workspace, "id_a,id_b,verdict\n1,9,yes", run=import_verdicts)


def test_a_later_sighting_updates_a_record_but_a_bare_id_does_not(workspace):
    load(workspace, "id_a,id_b,date,last_name_a,last_name_b\n1,2,2026-02-05,New,Same")
    load(workspace, "id_a,id_b,date,last_name_a,last_name_b\n1,2,2026-01-05,Old,Same")
    load(workspace, "id_a,id_b,date\n1,2,2026-03-05")
    assert exported(workspace)[0]["last_name_a"] == "New"


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("DE LA CRUZ, MARIA J", ("DE LA CRUZ", "MARIA", "J", "")),
        ("HALE JR, ROBERT", ("HALE", "ROBERT", "", "JR")),
        ("STONE, BABY GIRL", ("STONE", "BABY GIRL", "", "")),
        ("Ana M van Dyke", ("van Dyke", "Ana", "M", "")),
        ("", ("", "", "", "")),
    ],
)
def test_names_in_one_column(name, parts):
    assert split_name(name) == parts


def test_two_digit_birth_years_are_never_in_the_future():
    next_year = (date.today().year + 1) % 100
    assert read_date(f"4-Mar-{next_year}", birth=True).year == 1900 + next_year


@needs_cases
@pytest.mark.parametrize(
    ("file", "records", "pairs"),
    [
        ("worked-example/pairs.csv", None, 22),
        ("splink-febrl3/predictions.csv", "splink-febrl3/records.csv", 41_185),
        ("splink-febrl3/predictions.parquet", None, 41_185),
        ("splink-febrl4-link/predictions.parquet", None, 37_422),
        ("crow/pairwise_example_data.csv", None, 10),
        ("crow/clusters_example_data.csv", None, 377),
        ("dedupe/dedupe_output.csv", None, 542),
        ("splink-labels/fake_1000_labels.csv", "splink-labels/fake_1000.csv", 3_176),
    ],
)
def test_other_tools_files(workspace, file, records, pairs):
    assert (
        import_pairs(workspace, Request(CASES / file, records and CASES / records, date="backlog")).new
        == pairs
    )
    if "labels" in file:
        assert counts(workspace)["TP"] == 2_031
