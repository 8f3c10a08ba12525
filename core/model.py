"""The vocabulary. Enum values are stored in workspaces, so they never change."""

from enum import IntEnum
from typing import NamedTuple, Self


class Word(IntEnum):
    @property
    def word(self) -> str:
        return self.name.lower()

    @classmethod
    def named(cls, word: str) -> Self:
        return cls[word.upper()]


class Origin(Word):
    """On one day, the lower value wins."""

    LINKED = 0
    ALGORITHM = 1
    REPORTED = 2
    AUDIT = 3
    WITHDRAWN = 4  # every import that brought the pair was withdrawn


class Verdict(Word):
    """Of one reviewer's decisions at one time, the higher value wins."""

    NONE = 0
    TRUE = 1
    FALSE = 2
    INDETERMINATE = 3
    DISPUTED = 4


class Scale(Word):
    PROBABILITY = 0
    WEIGHT = 1
    PERCENT = 2
    RANK = 3


VERDICTS = (Verdict.TRUE, Verdict.FALSE, Verdict.INDETERMINATE)

VERDICT_LABELS = {
    Verdict.NONE: "Not decided",
    Verdict.TRUE: "True match",
    Verdict.FALSE: "False match",
    Verdict.INDETERMINATE: "Indeterminate",
    Verdict.DISPUTED: "Disputed",
}

ORIGIN_LABELS = {
    Origin.ALGORITHM: "Listed by the EMPI",
    Origin.REPORTED: "Reported by a person",
    Origin.AUDIT: "Found in an audit",
    Origin.LINKED: "Auto-linked by the EMPI",
}

TEST_PATIENT = "Test patient"
REASONS = {
    Verdict.TRUE: ("Identifiers agree", "Name changed", "Entry error", "Checked in the chart", TEST_PATIENT),
    Verdict.FALSE: ("Twins", "Parent and child", "Same household", "Common name", TEST_PATIENT),
    Verdict.INDETERMINATE: ("Too little data", "Evidence conflicts", "Awaiting an answer", TEST_PATIENT),
}

ALL_REASONS = (*(r for reasons in REASONS.values() for r in reasons if r != TEST_PATIENT), TEST_PATIENT)

DEMOGRAPHICS = {
    "last_name": "Last name",
    "first_name": "First name",
    "middle_name": "Middle name",
    "suffix": "Suffix",
    "birth_date": "Birth date",
    "sex": "Sex",
    "ssn": "SSN",
    "address": "Address",
    "city": "City",
    "state": "State",
    "zip": "ZIP",
    "phone": "Phone",
    "email": "Email",
}
REGISTRATION = {
    "facility": "Facility",
    "department": "Department",
    "registrar": "Registrar",
    "created": "Created",
}
FIELDS = DEMOGRAPHICS | REGISTRATION
UNITS = ("facility", "department", "registrar")  # where a record was made; figures are broken down by these


def unit_key(name: str) -> str:
    """The same for two spellings of one unit."""
    return " ".join(name.casefold().split())


class Record(NamedTuple):
    """One version of a record. `fields` holds those that have a value, the user's own columns included."""

    source: str
    id: str
    fields: dict[str, str]

    @property
    def label(self) -> str:
        return f"{self.id} ({self.source})" if self.source else self.id

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.fields.get("last_name"), self.fields.get("first_name"))))
