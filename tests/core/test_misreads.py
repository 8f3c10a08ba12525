"""Files that could be read in a wrong way without anyone noticing."""

import io
from datetime import date

import pytest
import xlsxwriter
from matchdesk.core import facts
from matchdesk.core.exporting.exporting import export
from matchdesk.core.importing.importing import import_pairs, withdraw
from matchdesk.core.importing.request import Request
from matchdesk.core.period import Period
from matchdesk.core.problems import Problem, Question
from matchdesk.core.summary.sources import sources_of
from support import ROOT, as_csv, counts, exported, figures, load

DAY = "2026-01-05"


def read(workspace, lines, *names, **options):
    load(workspace, lines.replace("|", "\n"), **{"date": DAY} | options)
    return [" ".join(row.get(name, "") for name in ("id_a", "id_b", *names)) for row in exported(workspace)]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ("Source MRN,Surname,Target MRN,Surname|1,One,2,Two", {}),
        ("Duplicate MRN,Primary MRN,Surname,Surname|1,2,One,Two", {}),
        ("MRN 2,Surname,MRN 1,Surname|1,One,2,Two", {}),
        ("Original MRN,Surname 1,MRN,Surname 2|1,One,2,Two", {}),
        ("Old,Surname,Kept,Surname|1,One,2,Two", {"columns": {"id_a": "Kept", "id_b": "Old"}}),
        ("id_a,id_b,surname_b,surname_a|1,2,Two,One", {"columns": {"id_a": "id_b", "id_b": "id_a"}}),
        ("Patient 1,Patient 2,Surname 1,Surname 2|1,2,One,Two", {}),
        ("Set,ID,MRN,Group Number,Surname|7,91,1,G5,One|7,92,2,G6,Two", {}),
    ],
)
def test_details_stay_with_their_id(workspace, lines, options):
    assert read(workspace, lines, "last_name_a", "last_name_b", **options) in (
        ["1 2 One Two"],
        ["2 1 Two One"],
    )


@pytest.mark.parametrize(
    ("lines", "pairs"),
    [
        (
            "North|Facility,MRN 1,MRN 2,Verdict,Reviewer,Notes|North,1,2,,,|North|North,3,4,true,r1,",
            ["1 2", "3 4"],
        ),
        (
            'Name 1,MRN 1,Name 2,MRN 2,A,B,C,D|"Sum, Mei",1,,2|"CONFIDENTIAL, PATIENT",3,,4|Total,5,,6',
            ["1 2", "3 4", "5 6"],
        ),
        (
            "MRN 1,MRN 2,Score|SUM-1,RUN-2,5|Subtotal,1,90|Total pairs:,2,85|Average,2,85|Number of pairs,2,",
            ["SUM-1 RUN-2"],
        ),
        (
            "Facility,North,Run date,2026-02-01,Source,EMPI|MRN 1,MRN 2|1,2|Printed by the EMPI|Page 1 of 1",
            ["1 2"],
        ),
        (
            "Set,MRN|1,10|,11|,Records in set: 2|2,12|,13|1,20|,21|2,22|,23",
            ["10 11", "12 13", "20 21", "22 23"],
        ),
        ("Set,MRN|1,10|,11|2,12|2,13|3,14|,15", ["10 11", "12 13", "14 15"]),
        ("Cluster,MRN|1,10|-1,11|1,12|,13|-1,14|2,15|2,16", ["10 12", "15 16"]),
    ],
)
def test_rows_are_neither_dropped_nor_invented(workspace, lines, pairs):
    assert read(workspace, lines) == pairs


def test_a_group_number_used_again_is_asked_about(workspace):
    lines = "Date,Set,MRN|2026-01-05,1,10|2026-01-05,1,11|2026-02-05,1,20|2026-02-05,1,21"
    with pytest.raises(Question, match="used again"):
        read(workspace, lines)
    assert read(workspace, lines, repeated_groups="separate") == ["10 11", "20 21"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("MRN 1,MRN 2|10,N/A", "filler"),
        ('MRN 1,MRN 2|10,"2, 3"', "several ids"),
        ("MRN 1,MRN 2,MRN 3|1,2,3", "third record"),
        ("MRN,MRN,MRN|1,2,3", "third record"),
        (
            "id_a,id_b,date|1,2,2026-05-01|1,3,2026-06-01|1,4,2026-07-01|1,5,13/01/2026|1,6,14/01/2026|1,7,15/01/2026",
            "swapped",
        ),
    ],
)
def test_doubtful_files_are_refused(workspace, lines, cause):
    with pytest.raises(Problem, match=cause):
        read(workspace, lines)


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("Status", "Duplicate|Not a duplicate|Awaiting chart", ["true", "false", ""]),
        ("Result", "Match|No match|", ["true", "false", ""]),
        ("Status", "Duplicate|Open|New", ["", "", ""]),
        ("Task Status", "N|0|1", ["", "", ""]),
        ("Decision", "Linked|In Progress|Unsure", ["true", "", "indeterminate"]),
    ],
)
def test_what_counts_as_a_verdict(workspace, column, values, expected):
    load(
        workspace,
        as_csv([("id_a", "id_b", column), *((f"a{n}", f"b{n}", v) for n, v in enumerate(values.split("|")))]),
        date=DAY,
    )
    assert ([row["verdict"] for row in exported(workspace)], counts(workspace)["TEM"]) == (expected, 3)


@pytest.mark.parametrize(
    "written",
    [
        "15JAN2026:10:11:12",
        "15-JAN-26 10.11.12.000000 AM",
        "1/15/2026 1430",
        "202601151430",
        "Thursday, January 15th, 2026",
    ],
)
def test_other_systems_dates(workspace, written):
    assert read(
        workspace,
        f'id_a,id_b,Identified Dt,Run Date,Closed|1,2,"{written}",2026-03-01,9999-12-31',
        "date",
        "closed",
    ) == ["1 2 2026-01-15 "]


def test_a_date_order_is_neither_changed_nor_kept_unnoticed(workspace):
    read(workspace, "id_a,id_b,date|1,2,03/04/2026", date_order="dmy")
    with pytest.raises(Problem, match="Withdraw that one first"):
        read(workspace, "id_a,id_b,date|1,2,03/04/2026", date_order="mdy")
    with pytest.raises(Question, match="another order"):
        read(workspace, "id_a,id_b,date,dob_a,dob_b|3,4,03/04/2026,12/25/1980,12/25/1980")


@pytest.mark.parametrize("row", ["123,00124", "0000123,0000124", "123,124|0555,0556"])
def test_any_change_of_leading_zeros_is_queried(workspace, row):
    read(workspace, "id_a,id_b|00123,00124")
    with pytest.raises(Question, match="leading zeros"):
        read(workspace, f"id_a,id_b|{row}")


def test_a_verdict_that_does_not_take_effect_is_reported(workspace):
    load(workspace, "id_a,id_b,verdict\n1,2,unsure", date=DAY)
    assert load(workspace, "id_a,id_b,verdict\n1,2,true", date=DAY).overruled == 1


def test_an_export_reads_back_with_nothing_lost(new_workspace, tmp_path):
    first, second = new_workspace(), new_workspace()
    read(
        first, "id_a,id_b,score,verdict,reason,ssn_a,ssn_b|1,2,31,yes,TEST PATIENT,321-45-6789,|3,4,12,no,,,"
    )
    read(first, "id_a,id_b,probability,phone_a,phone_b|-5,6,0.5,+1 555,=1+1", date="2026-02-05")
    export(first, "pairs", tmp_path / "out.csv")
    for workspace in (first, second):
        import_pairs(workspace, Request(tmp_path / "out.csv"))
    assert figures(second, "2026-01") == figures(first, "2026-01")
    assert exported(second) == exported(first)
    assert exported(first, full_ssn=True)[0]["ssn_a"] == "321-45-6789"
    assert exported(second, "merges")[0]["cause"] == "Test patient"
    assert second.details.pair(2)[1].fields["phone"] == "=1+1"


def test_per_facility_ids_need_their_facility(workspace):
    read(workspace, "id_a,id_b,facility_a,facility_b|1,2,North,South", ids="per-facility")
    with pytest.raises(Problem, match="needs its facility"):
        read(workspace, "id_a,id_b|1,2", complete=True)


def test_records_join_on_the_pairs_own_kind_of_id(workspace, tmp_path):
    (tmp_path / "r.csv").write_text("ID,MRN,Surname\n2,1,One\n1,2,Two\n")
    assert read(workspace, "MRN 1,MRN 2|1,2", "last_name_a", records=tmp_path / "r.csv") == ["1 2 One"]


def padded_workbook():
    """tests/data/padded.xls and .ods are this synthetic workbook as LibreOffice saves it."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet, padded = book.add_worksheet("Notes"), book.add_format({"num_format": "000000"})
        sheet.write(4, 26, 1, padded)
        sheet = book.add_worksheet("List & more")
        sheet.write_row(2, 26, ["MRN 1", "MRN 2"])
        sheet.write_row(3, 26, [123, 1234567], padded)
        sheet.write_row(4, 26, [124, "125"])
        sheet.write_row(5, 26, [126, "127"], padded)
        sheet.write_row(6, 26, [128, 129], book.add_format({"num_format": r"0\-0\-00"}))
    return data.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_numbers_that_a_spreadsheet_shows_with_zeros_keep_them(workspace, kind):
    data = padded_workbook() if kind == "xlsx" else (ROOT / f"tests/data/padded.{kind}").read_bytes()
    load(workspace, data, date=DAY)
    assert [(row["id_a"], row["id_b"]) for row in exported(workspace)] == [
        ("000123", "1234567"),
        ("124", "125"),
        ("000126", "127"),
        ("0-1-28", "0-1-29"),
    ]


def test_a_stray_cell_far_from_the_table_is_named(workspace):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id_a", "id_b"])
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(Problem, match="far outside its table"):
        load(workspace, data.getvalue(), date=DAY)


YY = date.today().year % 100


@pytest.mark.parametrize(
    ("days", "births"),
    [
        ([f"{YY}-01-05"], ["05-03-12"]),
        ([f"{YY}-12-{YY - 2}", f"{YY}-12-{YY - 1}"], ["19-03-12", "21-07-04"]),
        ([f"{YY}/01/05", f"{YY}/01/06"], ["15-07-04", "00-00-00"]),
        ([DAY, DAY], ["85-03-12", "12-03-15"]),
    ],
)
def test_two_digit_years_that_come_first(workspace, days, births):
    rows = [f"a{n},b{n},{day},{birth}," for n, (day, birth) in enumerate(zip(days, births, strict=True))]
    lines = "|".join(["id_a,id_b,date,dob_a,dob_b", *rows])
    with pytest.raises(Question, match="year come first"):
        read(workspace, lines)
    _, _, day, birth = read(workspace, lines, "date", "birth_date_a", year_first="yes")[0].split()
    assert day.endswith(days[0].replace("/", "-")) and birth[2:] == births[0]


def test_day_first_dates_are_never_turned_round_unasked(workspace):
    lines = "id_a,id_b,dob_a,dob_b|{},2,15/03/12,20/04/19|3,4,99/01/01,"
    with pytest.raises(Question, match="year come first"):
        read(workspace, lines.format(1))
    assert read(workspace, lines.format(1), "birth_date_a", year_first="no")[0] == "1 2 2012-03-15"
    assert read(workspace, lines.format(5), "birth_date_a")[-1] == "5 2 2012-03-15"
    assert (
        read(workspace, f"id_a,id_b,date|7,8,{YY - 1}/03/{YY - 2}", "date")[-1]
        == f"7 8 20{YY - 2}-03-{YY - 1}"
    )


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("000000;000000", "000123"),
        ("[$-409]00000", "00123"),
        ("0000_ ", "0123"),
        (r"0\-0\-00", "0-1-23"),
        ("0.00", "123"),
    ],
)
def test_a_number_padded_in_one_cell_is_the_same_id_in_another(workspace, code, shown):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["MRN 1", "MRN 2"], ["", "x9"], ["x8", 123]]):
            sheet.write_row(place, 0, row)
        sheet.write(1, 0, 123, book.add_format({"num_format": code}))
    load(workspace, data.getvalue(), date=DAY)
    assert [(row["id_a"], row["id_b"]) for row in exported(workspace)] == [(shown, "x9"), ("x8", shown)]


def test_a_withdrawn_import_leaves_no_spelling_and_takes_no_column(workspace, tmp_path):
    lines = "id_a,id_b,surname_a,surname_b,facility_a,facility_b|1,2,One,Two,{0},{0}"
    for number, spelling in enumerate(("nORTH", "North", "North")):
        assert read(workspace, lines.format(spelling), "last_name_a", "facility_b") == [f"1 2 One {spelling}"]
        withdraw(workspace, number)
    (tmp_path / "r.csv").write_text("MRN,Facility,Surname\n5,SOUTH,Five\n5,EAST,Other\n6,SOUTH,Six\n")
    lines = "MRN 1,MRN 2,Facility 1,Facility 2|5,6,South,South"
    assert read(workspace, lines, "last_name_a", records=tmp_path / "r.csv") == ["5 6 Five"]


def test_a_year_mistyped_far_ahead_is_a_bad_row(workspace):
    slip = f"{date.today().year + 36}-01-05"
    with pytest.raises(Problem, match=r"row 3, column date: .* ten years ahead"):
        read(workspace, f"id_a,id_b,date|1,2,{DAY}|3,4,{slip}")
    with pytest.raises(Problem, match="ten years ahead"):
        read(workspace, "id_a,id_b|1,2", date=slip)


def test_a_facility_is_one_however_it_is_cased(workspace):
    heading = "id_a,id_b,facility_a,facility_b"
    read(workspace, f"{heading}|1,2,North Wing,NORTH  WING", ids="per-facility")
    found = read(workspace, f"{heading}|2,1,north wing,north wing", "facility_a", "facility_b")
    assert found == ["1 2 North Wing North Wing"]
    facts.enter(workspace, {Period.parse("2026-01"): {facts.registrations_key("facility", "NORTH WING"): 50}})
    (north,) = sources_of(workspace, Period.parse("2026-01")).by["facility"]
    assert (north.name, north.listed, north.rate.denominator) == ("North Wing", 1, 50)


def test_one_column_never_speaks_for_both_records(workspace):
    lines = "id_a,id_b,Tax (1),Tax (2)|1,2,111-22-0325,111-22-3513"
    with pytest.raises(Problem, match="only one of them"):
        read(workspace, lines, columns={"ssn": "Tax (2)"})
    assert read(workspace, lines, "ssn_a", "ssn_b", columns={"ssn_b": "Tax (2)"}) == [
        "1 2 ***-**-0325 ***-**-3513"
    ]


def test_a_source_in_other_capitals_is_the_same_source(workspace):
    lines = "id_a,id_b,source_a,source_b|1,1,{},Lab"
    read(workspace, lines.format("Epic"))
    assert read(workspace, lines.format("EPIC"), "source_a") == ["1 1 Epic"]


@pytest.mark.parametrize(
    ("files", "survivor"),
    [
        (["MRN 1,MRN 2|2,1"], "1"),
        (["Primary MRN,Duplicate MRN|2,1"], "1"),
        (["Survivor MRN,Retired MRN|2,1"], "2"),
        (["Retired MRN,Surviving MRN|1,2"], "2"),
        (["Survivor MRN,Retired MRN|3,2|2,1"], "3"),
        (["Survivor MRN,Retired MRN|1,2", "Keep MRN,Duplicate MRN|2,1"], "2"),
    ],
)
def test_a_file_that_names_the_survivor_is_followed(workspace, files, survivor):
    def survivors():
        return [row["id"] for row in exported(workspace, "merges") if row["role"] == "survivor"]

    for lines in files:
        read(workspace, lines.replace("|", ",Verdict|", 1).replace(",1", ",1,y").replace(",2", ",2,y"))
    assert survivors() == [survivor]
    read(workspace, "id_a,id_b,verdict|1,2,y")
    withdraw(workspace, len(files) - 1)
    assert survivors() == ["1"]
