"""The site's placeholders and nicknames."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from ..bundled import word_lists
from ..model import FIELDS
from .spelling import NAMES, canonical, folded, tokens

PLACEHOLDER_LISTS = {
    "any": "Any field",
    "newborn": "Newborn names",
    "unidentified": "Unidentified-patient names",
    "name": "Other names",
    "birth_date": "Birth dates",
    "ssn": "SSNs",
    "sex": "Sex",
    "address": "Addresses",
    "phone": "Phone numbers",
    "email": "Email addresses",
}
_UNISSUED_SSN = re.compile(r"(000|666|999)\d{6}|\d{3}00\d{4}|(\d{5})?0000")


def default_lists() -> dict[str, list[str]]:
    shipped = word_lists("comparing")
    return shipped["placeholders"] | {"nicknames": shipped["nicknames"]["added"], "not_nicknames": []}


class Lists:
    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self._lists = default_lists() | dict(lists)
        self._placeholders = {
            kind: {canonical(kind if kind in FIELDS else "last_name", value) for value in self._lists[kind]}
            for kind in PLACEHOLDER_LISTS
        }
        # Without its punctuation, n/a is the surname Na and -9 is a number.
        self._as_written = {"n/a", "-9"}.intersection(self._lists["any"])
        self._anywhere = self._placeholders["any"] - {"na", "9"} | {""}
        self.is_placeholder = lru_cache(1 << 16)(self._is_placeholder)

    def newborn(self, first_name: str) -> bool:
        """Baby Girl, also with a birth order or the mother's name: Baby Girl A, BG Maria, Maria's Girl."""
        words, listed = tokens(first_name), self._placeholders["newborn"]
        if not words:
            return False
        return bool({"".join(words).rstrip("0123456789"), words[0], words[-1]} & listed)

    def unidentified(self, first_name: str, last_name: str) -> bool:
        words, listed = tokens(first_name) + tokens(last_name), self._placeholders["unidentified"]
        return not listed.isdisjoint(words) or "".join(words) in listed

    def _is_placeholder(self, field: str, text: str) -> bool:
        if folded(text) in self._anywhere or text.lower() in self._as_written:
            return True
        plain = canonical(field, text)
        if field == "birth_date" and not {"missing", "unknown"}.isdisjoint(tokens(text)):
            return True
        if field in NAMES:
            return plain in self._placeholders["name"] or (field == "first_name" and self.newborn(text))
        if field in ("ssn", "phone", "zip") and plain.isdigit():
            repeated = len(set(plain)) == 1 and (field != "zip" or plain[0] in "09")
            if repeated or (field == "ssn" and _UNISSUED_SSN.fullmatch(plain)):
                return True
        return plain in self._placeholders.get(field, ())

    @cached_property
    def _nicknames(self) -> dict[str, set[str]]:
        """For each name, the full names that it may stand for, itself included."""
        from nicknames import NickNamer

        full: dict[str, set[str]] = defaultdict(set)
        lines = [[name, *nicks] for name, nicks in NickNamer().nickname_lookup.items()]
        for line in [*lines, *(line.split(",") for line in self._lists["nicknames"])]:
            for name in line:
                full[folded(name)].add(folded(line[0]))
        return dict(full)

    @cached_property
    def _not_nicknames(self) -> list[set[str]]:
        return [set(map(folded, line.split(","))) for line in self._lists["not_nicknames"]]

    def is_known_name(self, name: str) -> bool:
        return name in self._nicknames

    def nicknames(self, a: str, b: str) -> bool:
        """One is short for the other, or both are short for one name and begin alike, as Jim and Jimmy."""
        for_a, for_b = self._nicknames.get(a, set()), self._nicknames.get(b, set())
        related = a in for_b or b in for_a or (bool(for_a & for_b) and (a[:3] == b[:3] or a[1:] == b[1:]))
        return related and not any({a, b} <= line for line in self._not_nicknames)


def site_lists(settings: Mapping[str, Any]) -> Lists:
    return _lists(json.dumps(settings.get("lists", {})))


@lru_cache(4)
def _lists(written: str) -> Lists:
    return Lists(json.loads(written))
