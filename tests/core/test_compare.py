import pytest
from matchdesk.core.compare.differences import compare, levels_of
from matchdesk.core.compare.levels import Level, level_of, marks
from matchdesk.core.compare.lists import Lists
from matchdesk.core.compare.warnings import Caution, cautions
from matchdesk.core.model import Record

LISTS = Lists({})
LEVELS = {
    Level.MISSING_BOTH: [("ssn", "", "")],
    Level.MISSING: [("first_name", "Ann", "")],
    Level.PLACEHOLDER: [
        ("birth_date", "1900-01-01", "1900-01-01"),
        ("ssn", "999-99-9999", "999999999"),
        ("ssn", "000-12-3456", "321-12-3456"),
        ("first_name", "Baby Girl", "Mia"),
        ("last_name", "-9", "Jones"),
        ("last_name", "N/A", "N/A"),
        ("phone", "(000) 000-0000", "000-000-0000"),
        ("sex", "U", "F"),
    ],
    Level.SAME: [
        ("last_name", "Null", "Null"),
        ("birth_date", "1900-01-02", "1900-01-02"),
        ("last_name", "Boy", "Boy"),
    ],
    Level.FORMATTING: [
        ("last_name", "NA", "Na"),
        ("last_name", "O'Neil", "ONEIL"),
        ("last_name", "Nguyễn", "Nguyen"),
        ("last_name", "Łukasz", "Lukasz"),
        ("address", "12 North Oak Street, Apt. 4", "12 N OAK ST #4"),
        ("sex", "M", "Male"),
        ("address", "USPS Store\\n0709 Oak St", "USPS Store, 709 Oak St"),
        ("phone", "+1 (212) 555-0100", "212.555.0100"),
        ("birth_date", "1980-03-04", "4 Mar 1980"),
        ("zip", "05308-1234", "5308"),
        ("state", "New York", "NY"),
        ("Insurer", "acme  health", "ACME Health"),
    ],
    Level.NICKNAME: [
        ("first_name", "Margaret", "Peggy"),
        ("first_name", "Bill", "William"),
        ("first_name", "José", "Pepe"),
    ],
    Level.INITIAL: [("middle_name", "J.", "James")],
    Level.TYPO: [
        ("first_name", "Jonathan", "Johnathan"),
        ("last_name", "Smith", "Smiht"),
        ("ssn", "321-45-6789", "321-45-6780"),
        ("birth_date", "1980-03-04", "1981-03-04"),
        ("address", "12 Willow St", "12 Wilow Street"),
    ],
    Level.TRANSPOSED: [("ssn", "321-45-6789", "321-45-6798"), ("birth_date", "1985-06-01", "1958-06-01")],
    Level.SOUNDS_ALIKE: [("last_name", "Philips", "Fillips"), ("first_name", "Amy", "Ami")],
    Level.PART: [
        ("last_name", "García", "Garcia-López"),
        ("last_name", "Hale", "Hale Jr"),
        ("ssn", "6789", "321-45-6789"),
        ("birth_date", "1964-10", "1964-10-19"),
        ("first_name", "Nor", "Norman"),
        ("address", "12 Oak St", "12 Oak St Apt 4"),
    ],
    Level.DAY_MONTH_SWAPPED: [("birth_date", "1980-03-04", "1980-04-03")],
    Level.DIFFERENT: [
        ("first_name", "Tim", "Tom"),
        ("first_name", "Mark", "Mirko"),
        ("middle_name", "J", "Karl"),
        ("last_name", "Hale Jr", "Hale Sr"),
        ("last_name", "Ross", "Rossington"),
        ("last_name", "Bill", "William"),
        ("last_name", "王", "李"),
        ("first_name", "はな", "ばな"),
        ("address", "12 Oak St Apt 4", "12 Oak St Apt 5"),
        ("address", "1 23rd St", "12 3rd St"),
        ("address", "12 N Oak St", "12 S Oak St"),
        ("birth_date", "1980-03-04", "1981-04-03"),
        ("Weight", "1.5", "15"),
    ],
}


@pytest.mark.parametrize(
    ("level", "field", "a", "b"), [(level, *case) for level, cases in LEVELS.items() for case in cases]
)
def test_levels(level, field, a, b):
    assert level_of(field, a, b, LISTS) == level_of(field, b, a, LISTS) == level


def test_swapped_names_and_a_near_miss():
    swapped = levels_of(
        {"first_name": "Jon", "last_name": "Reyes"}, {"first_name": "REYES", "last_name": "Jon"}, LISTS
    )
    half = levels_of(
        {"first_name": "Jon", "last_name": "Reyes"}, {"first_name": "Reyes", "last_name": "Ortiz"}, LISTS
    )
    assert (swapped["first_name"], swapped["last_name"], half["first_name"]) == (Level.NAMES_SWAPPED,) * 2 + (
        Level.DIFFERENT,
    )


def test_one_inserted_letter_marks_one():
    assert marks("Jonathan", "JOHNATHAN") == (frozenset(), frozenset({2}))
    assert marks("4712", "4721") == (frozenset({2, 3}),) * 2


def test_ssns_are_masked_but_still_compared():
    a, b = (Record("", "1", {"ssn": ssn, "Guarantor SSN": ssn}) for ssn in ("321-45-6789", "312-45-6789"))
    ssn, other = compare(a, b, LISTS)
    assert (ssn.a, ssn.b, other.a, ssn.level) == ("•••-••-6789",) * 3 + (Level.TRANSPOSED,)
    assert compare(a, b, LISTS, reveal=True)[0].a == "321-45-6789"


PERSON = {
    "first_name": "Robert",
    "last_name": "Hale",
    "birth_date": "1985-06-01",
    "sex": "M",
    "address": "12 Oak St",
}
NONE = Caution(0)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ({}, {}, NONE),
        ({}, {"first_name": "Thomas"}, Caution.TWINS),
        ({"first_name": "Jayden"}, {"first_name": "Kayden"}, Caution.TWINS),
        ({"first_name": "Mario"}, {"first_name": "Maria"}, Caution.TWINS),
        ({"first_name": "Baby Boy A"}, {"first_name": "Baby Boy B"}, Caution.TWINS | Caution.NEWBORN),
        (
            {"ssn": "321-45-6781"},
            {"first_name": "Roberto", "ssn": "321-45-6782", "address": "9 Elm Rd"},
            Caution.TWINS | Caution.DIFFERENT_SSNS,
        ),
        ({}, {"first_name": "Bob"}, NONE),
        ({"first_name": "Ka"}, {"first_name": "Kala"}, NONE),
        ({}, {"birth_date": "2000-13-01"}, NONE),
        ({"first_name": "Jonathan"}, {"first_name": "Johnathan"}, NONE),
        ({}, {"first_name": "Thomas", "address": "9 Elm Rd"}, NONE),
        ({}, {"first_name": "Thomas", "birth_date": "1987-02-11"}, NONE),
        ({}, {"first_name": "Hale", "last_name": "Robert"}, NONE),
        (
            {"birth_date": "1900-01-01"},
            {"first_name": "Thomas", "birth_date": "1900-01-01"},
            Caution.PLACEHOLDER_BIRTH_DATE,
        ),
        ({"suffix": "Jr"}, {"suffix": "Sr"}, Caution.GENERATIONS),
        ({"last_name": "Hale Jr"}, {"last_name": "Hale Sr"}, Caution.GENERATIONS),
        ({}, {"birth_date": "1957-02-11"}, Caution.GENERATIONS),
        ({}, {"first_name": "Thomas", "birth_date": "1957-02-11"}, Caution.GENERATIONS),
        ({"suffix": "Jr"}, {"suffix": "Junior"}, NONE),
        ({"suffix": "Jr"}, {}, NONE),
        ({}, {"birth_date": "1986-06-01"}, NONE),
        ({"ssn": "321-45-6789"}, {"ssn": "321456789", "birth_date": "1958-06-01"}, NONE),
        ({"ssn": "321-45-6789"}, {"ssn": "555-12-3456"}, Caution.DIFFERENT_SSNS),
        ({"ssn": "321-45-6789"}, {"ssn": "999-99-9999"}, Caution.PLACEHOLDER_SSN),
        ({"ssn": "321-45-6789"}, {"ssn": "6789"}, NONE),
        ({}, {"sex": "Female"}, Caution.SEX_DIFFERS),
        ({}, {"sex": "Unknown"}, NONE),
        ({}, {"first_name": "Baby Boy"}, Caution.NEWBORN),
        ({"first_name": "Boyd"}, {"first_name": "Boyd"}, NONE),
        ({}, {"first_name": "John", "last_name": "Doe"}, Caution.UNIDENTIFIED),
        ({"last_name": "Doe"}, {"last_name": "Doe"}, NONE),
    ],
)
def test_warnings_and_near_misses(a, b, expected):
    assert cautions(PERSON | a, PERSON | b, LISTS) == cautions(PERSON | b, PERSON | a, LISTS) == expected


def test_a_site_edits_its_lists():
    own = Lists(
        {"birth_date": ["1920-01-01"], "nicknames": ["oluwaseun, seun"], "not_nicknames": ["margaret, peggy"]}
    )
    assert level_of("birth_date", "1920-01-01", "1920-01-01", own) == Level.PLACEHOLDER
    assert level_of("first_name", "Seun", "Oluwaseun", own) == Level.NICKNAME
    assert level_of("first_name", "Margaret", "Peggy", own) == Level.DIFFERENT
