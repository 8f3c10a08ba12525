"""A value with its formatting taken away."""

import re
import unicodedata
from functools import cache, lru_cache

from ..bundled import word_lists
from ..intake.dates import read_date

NAMES = ("first_name", "middle_name", "last_name")
NUMBERS = ("ssn", "phone", "zip", "birth_date")
SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"})
_LATIN_MARKS = re.compile("[\u0300-\u036f'’`ʼ]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_NOT_DIGIT = re.compile("[^0-9]")


@lru_cache(1 << 16)
def tokens(text: str) -> tuple[str, ...]:
    """Its words, without case, punctuation or Latin accents. Other scripts keep their marks."""
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text.lower().replace("'", "")))
    plain = _LATIN_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_LETTERS)
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split())


def folded(text: str) -> str:
    return text.lower() if text.isascii() and text.isalnum() else "".join(tokens(text))


def digits(text: str) -> str:
    return text if text.isascii() and text.isdigit() else _NOT_DIGIT.sub("", text)


@cache
def _short_forms(field: str) -> dict[str, str]:
    return {long: short for short, longs in word_lists("comparing")["same"][field].items() for long in longs}


def address_words(text: str) -> list[str]:
    short = _short_forms("address")
    # Some exports write a line break as a backslash and an n.
    plain = _LEADING_ZEROS.sub("", text.replace("\\n", " ")).replace("#", " apt ")
    words = [short.get(word, word) for word in tokens(plain)]
    return [
        word for word, after in zip(words, [*words[1:], ""], strict=False) if word != "apt" or after != "apt"
    ]


def without_suffix(name: str) -> tuple[tuple[str, ...], str]:
    words = tokens(name)
    last = _short_forms("suffix").get(words[-1], words[-1]) if len(words) > 1 else ""
    return (words[:-1], last) if last in SUFFIXES else (words, "")


@lru_cache(1 << 16)
def canonical(field: str, text: str) -> str:
    """Equal for two values that differ only in formatting."""
    if field in ("birth_date", "created"):
        when = read_date(text, birth=field == "birth_date")
        return when.isoformat().replace("-", "") if when else folded(text)
    if field in ("sex", "suffix", "state"):
        return _short_forms(field).get(folded(text), folded(text))
    if field in ("address", "city"):
        # Spaces count between numbers: 1 23rd St is not 12 3rd St.
        return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(address_words(text)))
    if field == "email":
        return text.casefold()
    number = digits(text)
    if field == "phone" and number:
        return number[1:] if len(number) == 11 and number[0] == "1" else number
    if field == "ssn" and number:
        return number.zfill(9) if text.isdigit() and len(number) in (7, 8) else number
    if field == "zip" and number == folded(text) and number:
        return number.zfill(9)[:5] if len(number) > 6 else number.zfill(5)
    if field in NAMES or not number:
        return folded(text) or text
    # In a value that we know nothing of, 1.5 is not 15 and -1 is not 1.
    return "".join(text.casefold().split())
