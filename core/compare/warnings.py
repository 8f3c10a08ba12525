"""What a reviewer should think about before calling two records one patient."""

from enum import IntFlag

from ..intake.dates import read_date
from .differences import Fields, name_levels
from .levels import Level, level_of, sound_alike
from .lists import Lists
from .spelling import canonical, folded, without_suffix

GENERATION_YEARS = 14
FIELDS_READ: tuple[str, ...] = (
    "first_name",
    "middle_name",
    "last_name",
    "suffix",
    "birth_date",
    "sex",
    "ssn",
    "address",
    "phone",
)


class Caution(IntFlag):
    TWINS = 1
    GENERATIONS = 2
    DIFFERENT_SSNS = 4
    SEX_DIFFERS = 8
    NEWBORN = 16
    UNIDENTIFIED = 32
    PLACEHOLDER_BIRTH_DATE = 64
    PLACEHOLDER_SSN = 128


NEEDS_CONFIRMING = Caution.TWINS | Caution.GENERATIONS
CAUTIONS = {
    Caution.TWINS: ("Possible twins", "Same birth date and household, but the first names differ."),
    Caution.GENERATIONS: (
        "Possible Jr/Sr, or parent and child",
        "The suffixes or birth years point to two generations.",
    ),
    Caution.DIFFERENT_SSNS: ("Two different SSNs", "Both could be real numbers."),
    Caution.SEX_DIFFERS: ("Sex differs", "This may be an entry error, an update, or two people."),
    Caution.NEWBORN: ("Newborn name", "Check the mother, and whether it was a multiple birth."),
    Caution.UNIDENTIFIED: (
        "Unidentified-patient name",
        "Many patients get this name, and the other details may be guesses.",
    ),
    Caution.PLACEHOLDER_BIRTH_DATE: ("Placeholder birth date", "It says nothing about who this is."),
    Caution.PLACEHOLDER_SSN: ("Placeholder SSN", "It says nothing about who this is."),
}


class _Pair:
    def __init__(self, a: Fields, b: Fields, lists: Lists) -> None:
        self.a, self.b, self.lists = a, b, lists
        self.names = name_levels(a, b, lists)
        self.birth, self.sex, self.ssn = self.level("birth_date"), self.level("sex"), self.level("ssn")
        self.ssns_differ = self.ssn.differs and all(len(n) == 9 and n < "9" for n in self.plain("ssn"))

    def values(self, field: str) -> tuple[str, str]:
        return self.a.get(field, ""), self.b.get(field, "")

    def plain(self, field: str) -> list[str]:
        return [canonical(field, value) for value in self.values(field)]

    def level(self, field: str) -> Level:
        return level_of(field, self.a.get(field, ""), self.b.get(field, ""), self.lists)

    def placeholder(self, field: str) -> bool:
        return any(value and self.lists.is_placeholder(field, value) for value in self.values(field))

    def one_family_name(self) -> bool:
        x, y = (without_suffix(name)[0] for name in self.values("last_name"))
        level = self.names["last_name"]
        return level > Level.PLACEHOLDER and (x == y or level <= Level.PART)

    def one_household(self) -> bool:
        address = self.level("address")
        if Level.SAME <= address <= Level.PART or self.level("phone").agrees:
            return True
        consecutive = self.ssns_differ and abs(int(self.plain("ssn")[0]) - int(self.plain("ssn")[1])) == 1
        return consecutive or (self.one_family_name() and not address.differs)

    def twins(self) -> bool:
        return self.birth.agrees and self._two_first_names() and self.one_household()

    def _two_first_names(self) -> bool:
        level = self.names["first_name"]
        x, y = map(folded, self.values("first_name"))
        if level == Level.PLACEHOLDER:
            return (x != y or self.ssns_differ) and all(map(self.lists.newborn, self.values("first_name")))
        if not level.differs or level == Level.NAMES_SWAPPED:
            return False
        if (
            level == Level.DIFFERENT
            or self.sex.differs
            or (self.ssns_differ and self.ssn != Level.TRANSPOSED)
        ):
            return True
        # Twins are often named a letter apart: Jayden and Kayden, Mario and Maria, Daniel and Daniela.
        if level not in (Level.TYPO, Level.SOUNDS_ALIKE, Level.PART) or self.ssn.agrees:
            return False
        ending = (x[:-1] == y[:-1] and {x[-1], y[-1]} == {"a", "o"}) or y == x + "a" or x == y + "a"
        both_names = self.lists.is_known_name(x) and self.lists.is_known_name(y)
        return ending or ((x[0] != y[0] or both_names) and not sound_alike(x, y))

    def generations(self) -> bool:
        suffixes = self._suffix(self.a), self._suffix(self.b)
        apart = self._years_apart() >= GENERATION_YEARS
        if (suffixes[0] == suffixes[1] and not apart) or not self.one_family_name():
            return False
        namesakes = self.names["first_name"] != Level.DIFFERENT or self._first_names_match()
        if suffixes[0] != suffixes[1] and namesakes and (all(suffixes) or not self.birth.agrees):
            return all(suffixes) or not self.ssn.agrees or apart
        slip = self.birth != Level.DIFFERENT and self.ssn.agrees
        at_home = self.level("address").agrees or self.level("phone").agrees
        return apart and not slip and (namesakes or at_home)

    def _first_names_match(self) -> bool:
        x, y = (without_suffix(name)[0] for name in self.values("first_name"))
        return x == y

    def _suffix(self, side: Fields) -> str:
        own = side.get("suffix", "")
        if own and not self.lists.is_placeholder("suffix", own):
            suffix = canonical("suffix", own)
            return suffix if suffix in ("jr", "sr", "i", "ii", "iii", "iv", "v") else ""
        return without_suffix(side.get("last_name", ""))[1] or without_suffix(side.get("first_name", ""))[1]

    def _years_apart(self) -> int:
        if not self.birth.differs:
            return 0
        x, y = (read_date(text, birth=True) for text in self.values("birth_date"))
        return abs(x.year - y.year) if x and y else 0


def cautions(a: Fields, b: Fields, lists: Lists) -> Caution:
    pair = _Pair(a, b, lists)
    standing_in = (
        pair.names["first_name"] <= Level.PLACEHOLDER or pair.names["last_name"] <= Level.PLACEHOLDER
    )
    firsts, lasts = pair.values("first_name"), pair.values("last_name")
    found = (
        pair.twins(),
        pair.generations(),
        pair.ssns_differ,
        pair.sex.differs,
        standing_in and any(map(lists.newborn, firsts)),
        standing_in and any(map(lists.unidentified, firsts, lasts)),
        pair.birth <= Level.PLACEHOLDER and pair.placeholder("birth_date"),
        pair.ssn <= Level.PLACEHOLDER and pair.placeholder("ssn"),
    )
    return Caution(sum(1 << place for place, applies in enumerate(found) if applies))
