"""How two values of one field relate."""

import re
from enum import IntEnum

import jellyfish
from rapidfuzz.distance import OSA, Hamming, Levenshtein

from .lists import Lists
from .spelling import NAMES, NUMBERS, address_words, canonical, digits, folded, tokens, without_suffix


class Level(IntEnum):
    """The first three say nothing either way. The rest run from agreement to disagreement."""

    MISSING_BOTH = 0
    MISSING = 1
    PLACEHOLDER = 2
    SAME = 3
    FORMATTING = 4
    NICKNAME = 5
    INITIAL = 6
    TYPO = 7
    TRANSPOSED = 8
    SOUNDS_ALIKE = 9
    PART = 10
    NAMES_SWAPPED = 11
    DAY_MONTH_SWAPPED = 12
    DIFFERENT = 13

    @property
    def agrees(self) -> bool:
        return self in (Level.SAME, Level.FORMATTING)

    @property
    def differs(self) -> bool:
        return self > Level.FORMATTING

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = (
    "Missing on both",
    "Missing on one",
    "Placeholder",
    "Same",
    "Same but for formatting",
    "Nickname",
    "Initial",
    "Possible typo",
    "Digits transposed",
    "Sounds alike",
    "One is part of the other",
    "Names swapped",
    "Day and month swapped",
    "Different",
)


def level_of(field: str, a: str, b: str, lists: Lists) -> Level:
    if not a or not b:
        return Level.MISSING if a or b else Level.MISSING_BOTH
    if lists.is_placeholder(field, a) or lists.is_placeholder(field, b):
        return Level.PLACEHOLDER
    if a == b:
        return Level.SAME
    x, y = canonical(field, a), canonical(field, b)
    if x == y:
        return Level.FORMATTING
    if field in NAMES:
        return _names(field, a, b, lists)
    if field in NUMBERS:
        return _numbers(field, x, y)
    if field == "address":
        return _addresses(a, b)
    if field in ("sex", "suffix", "state", "facility", "department", "registrar", "created"):
        return Level.DIFFERENT
    return Level.TYPO if digits(x) == digits(y) and _slip(x, y, shortest=5) else Level.DIFFERENT


def _slip(x: str, y: str, shortest: int) -> bool:
    """One slip of the keys, or two in a long word."""
    length = max(len(x), len(y))
    return length >= shortest and OSA.distance(x, y) <= (2 if length >= 9 else 1)


def _vowels(name: str) -> int:
    return len(re.findall("[aeiouy]+", name.rstrip("e")))


def sound_alike(x: str, y: str) -> bool:
    latin = x.isascii() and y.isascii() and x.isalpha() and y.isalpha()
    # Metaphone drops vowels, so without counting syllables it would join Mark and Mirko.
    return latin and jellyfish.metaphone(x) == jellyfish.metaphone(y) and _vowels(x) == _vowels(y)


def _names(field: str, a: str, b: str, lists: Lists) -> Level:
    (words_a, suffix_a), (words_b, suffix_b) = without_suffix(a), without_suffix(b)
    x, y = "".join(words_a), "".join(words_b)
    if suffix_a and suffix_b and suffix_a != suffix_b:
        return Level.DIFFERENT
    if x == y:
        return Level.FORMATTING if suffix_a == suffix_b else Level.PART
    short, long = sorted((x, y), key=len)
    if len(short) == 1 and short.isascii():
        return Level.INITIAL if long.startswith(short) else Level.DIFFERENT
    fewer, more = sorted((set(words_a), set(words_b)), key=len)
    if fewer < more and max(map(len, fewer)) > 1:
        return Level.PART
    slip = _slip(x, y, shortest=4)
    if field != "last_name" and lists.nicknames(x, y) and not (slip and len(short) > 5):
        return Level.NICKNAME
    if slip:
        return Level.TYPO
    if (len(short) > 3 and sound_alike(x, y)) or x.replace("y", "i") == y.replace("y", "i"):
        return Level.SOUNDS_ALIKE
    if field != "last_name" and long.startswith(short) and short.isascii():
        return Level.PART
    return Level.NAMES_SWAPPED if sorted(words_a) == sorted(words_b) else Level.DIFFERENT


def _numbers(field: str, x: str, y: str) -> Level:
    short, long = sorted((x, y), key=len)
    if field == "birth_date" and len(x) == len(y) == 8 and x[:4] + x[6:] + x[4:6] == y:
        return Level.DAY_MONTH_SWAPPED
    if field == "birth_date" and len(short) in (4, 6) and long.startswith(short):
        return Level.PART
    if len(short) == {"ssn": 4, "phone": 7}.get(field) and long.endswith(short):
        return Level.PART
    if OSA.distance(x, y) != 1:
        return Level.DIFFERENT
    return Level.TRANSPOSED if Levenshtein.distance(x, y) == 2 and x.isdigit() else Level.TYPO


def _addresses(a: str, b: str) -> Level:
    fewer, more = sorted((address_words(a), address_words(b)), key=len)
    if len(fewer) > 1 and more[: len(fewer)] == fewer:
        return Level.PART
    x, y = "".join(fewer), "".join(more)
    # Another number, unit or compass point is another door.
    doors = [[word for word in words if len(word) < 3 or not word.isalpha()] for words in (fewer, more)]
    if doors[0] == doors[1]:
        return Level.TYPO if _slip(x, y, shortest=5) else Level.DIFFERENT
    swapped = digits(x) != digits(y) and OSA.distance(x, y) == 1 and Levenshtein.distance(x, y) == 2
    return Level.TRANSPOSED if swapped else Level.DIFFERENT


def marks(a: str, b: str) -> tuple[frozenset[int], frozenset[int]]:
    """The places of the fewest letters that make the two differ."""
    kept = [[(at, folded(c)) for at, c in enumerate(text) if tokens(c)] for text in (a, b)]
    x, y = ([letter for _, letter in side] for side in kept)
    # Letters that only changed places are each marked where they stand.
    edits = (Hamming if sorted(x) == sorted(y) else Levenshtein).editops(x, y)
    return (
        frozenset(kept[0][edit.src_pos][0] for edit in edits if edit.tag != "insert"),
        frozenset(kept[1][edit.dest_pos][0] for edit in edits if edit.tag != "delete"),
    )
