"""Synthetic patients, and the ways in which registration makes a second record or a look-alike."""

import random
from datetime import date, timedelta

Person = dict[str, str]

_WOMEN = (
    "Margaret Elizabeth Katherine Jennifer Patricia Susan Deborah Rebecca "
    "Victoria Christina Maria Guadalupe Aisha Mei Priya Olivia Emma Sofia Fatima "
    "Linda Nancy Grace Hannah Naomi Irene Yolanda Keisha Thuy Amara Ingrid"
)
_MEN = (
    "William Robert James Michael Richard Thomas Joseph Anthony Jonathan "
    "Christopher José Francisco Omar Wei Raj Liam Noah Mateo Hassan "
    "George Samuel Daniel Henry Isaac Marcus Andre Minh Kofi Dmitri Stephen"
)
_SURNAMES = (
    "Smith Johnson Williams Brown Jones García Miller Davis Rodríguez Martínez Hernández "
    "López Wilson Anderson Taylor Moore Jackson Lee Pérez Thompson White Harris Clark "
    "Lewis Robinson Walker Young Allen King Wright Nguyễn Hill Flores Green Adams Nelson "
    "Baker Rivera Campbell Mitchell Carter O'Neil Patel Kim Chen Okafor Haddad Kowalski "
    "Schmidt Muñoz Begay Yamamoto Cohen Petrov Silva Reyes Murphy Cook Bailey Foster"
)
_STREETS = (
    "Maple Oak Cedar Pine Elm Lake Hill Park River Mill Church Spring "
    "Ridge Meadow Sunset Willow Orchard Harbor Prospect Franklin"
)
_TOWNS = (("Exampleton", "00101"), ("Sampleford", "00102"), ("Mockingham", "00103"), ("Demoville", "00104"))
_NICKNAMES = {
    "Margaret": "Peggy",
    "Elizabeth": "Beth",
    "Katherine": "Kate",
    "Jennifer": "Jenny",
    "Patricia": "Pat",
    "Susan": "Sue",
    "Deborah": "Debbie",
    "Rebecca": "Becky",
    "Guadalupe": "Lupe",
    "William": "Bill",
    "Robert": "Bob",
    "James": "Jim",
    "Michael": "Mike",
    "Thomas": "Tom",
    "Joseph": "Joe",
    "Anthony": "Tony",
    "José": "Pepe",
    "Francisco": "Paco",
}
_TWINS = (("Ava", "Eva", "F"), ("Jayden", "Kayden", "M"), ("Mia", "Leah", "F"), ("Lucas", "Marcus", "M"))


class Population:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def pick(self, words: str) -> str:
        return self.random.choice(words.split())

    def _home(self) -> Person:
        town, zip_code = self.random.choice(_TOWNS)
        street = (
            f"{self.random.randint(2, 9800)} {self.pick(_STREETS)} "
            f"{self.pick('Street Avenue Road Drive Lane')}"
        )
        phone = (
            f"({self.random.randint(201, 989)}) 555-01{self.random.randint(0, 99):02}"  # reserved for fiction
        )
        return {"address": street, "city": town, "zip": zip_code, "phone": phone}

    def _ssn(self) -> str:
        return (
            f"{self.random.randint(100, 665)}-{self.random.randint(10, 99)}-{self.random.randint(1000, 9997)}"
        )

    def person(self) -> Person:
        sex = self.pick("F M")
        born = date(1936, 1, 1) + timedelta(days=self.random.randint(0, 30_000))
        names = _WOMEN if sex == "F" else _MEN
        named = {
            "first_name": self.pick(names),
            "middle_name": self.pick(names),
            "last_name": self.pick(_SURNAMES),
        }
        return (
            named
            | {"suffix": "", "birth_date": born.isoformat(), "sex": sex, "ssn": self._ssn()}
            | self._home()
        )

    def duplicate(self, day: date) -> tuple[Person, Person, str]:
        """Two records of one patient, and the reason that a reviewer might give."""
        a = self.person()
        b, reason = dict(a), "Entry error"
        kind = self.random.choices(
            ("typo", "nickname", "married", "swap", "date", "newborn", "trauma"), (32, 22, 14, 7, 13, 7, 5)
        )[0]
        if kind == "nickname" and a["first_name"] in _NICKNAMES:
            b["first_name"], reason = _NICKNAMES[a["first_name"]], "Identifiers agree"
        elif kind == "married" and a["sex"] == "F":
            married = self.pick(_SURNAMES)
            b["last_name"], reason = (
                self.random.choice((married, f"{a['last_name']}-{married}")),
                "Name changed",
            )
        elif kind == "swap":
            b["first_name"], b["last_name"] = a["last_name"], a["first_name"]
        elif kind == "date":
            year, month, dom = a["birth_date"].split("-")
            b["birth_date"] = (
                f"{year}-{dom}-{month}" if dom <= "12" else f"{int(year) + 1}-{month}-{min(dom, '28')}"
            )
        elif kind == "newborn":
            born = {"birth_date": (day - timedelta(days=self.random.randint(3, 40))).isoformat(), "ssn": ""}
            a, b, reason = (
                a | born | {"first_name": f"Baby {'Girl' if a['sex'] == 'F' else 'Boy'}", "middle_name": ""},
                b | born,
                "Checked in the chart",
            )
        elif kind == "trauma":
            b |= {
                "first_name": "Jane" if a["sex"] == "F" else "John",
                "last_name": "Doe",
                "birth_date": "1900-01-01",
                "middle_name": "",
            }
            return a, b | {"ssn": "999-99-9999"}, "Checked in the chart"
        else:
            field = self.pick("first_name last_name last_name")
            at = self.random.randrange(1, len(a[field]))
            b[field] = (
                a[field][:at]
                + self.random.choice((a[field][at] * 2, "e", "h" + a[field][at]))
                + a[field][at + 1 :]
            )
        return a, self._carelessly(b), reason

    def _carelessly(self, person: Person) -> Person:
        chance, changed = self.random.random, dict(person)
        if chance() < 0.22:
            changed |= self._home()
        elif chance() < 0.5:
            changed["address"] = changed["address"].replace("Street", "St").replace("Avenue", "Ave").upper()
        if chance() < 0.55:
            changed["middle_name"] = changed["middle_name"][: self.random.randint(0, 1)]
        if (ssn := changed["ssn"]) and chance() < 0.45:
            changed["ssn"] = self.random.choice(("", "", "", "999-99-9999", ssn[:-2] + ssn[-1] + ssn[-2]))
        return changed

    def look_alikes(self) -> tuple[Person, Person, str]:
        """Two people whom a matcher confuses."""
        a, other = self.person(), self.person()
        reason = self.random.choices(
            ("Twins", "Parent and child", "Same household", "Common name"), (25, 22, 15, 38)
        )[0]
        if reason == "Twins":
            first, second, sex = self.random.choice(_TWINS)
            a |= {
                "first_name": first,
                "sex": sex,
                "middle_name": "",
                "birth_date": f"{self.random.randint(2008, 2021)}{a['birth_date'][4:8]}14",
            }
            return a, a | {"first_name": second, "ssn": f"{a['ssn'][:-4]}{int(a['ssn'][-4:]) + 1}"}, reason
        if reason == "Parent and child":
            a |= {
                "first_name": self.pick(_MEN),
                "middle_name": self.pick(_MEN),
                "sex": "M",
                "suffix": "Sr",
                "birth_date": f"{self.random.randint(1940, 1970)}-03-09",
            }
            return (
                a,
                a
                | {
                    "suffix": self.pick("Jr Jr II"),
                    "birth_date": f"{int(a['birth_date'][:4]) + 27}-11-23",
                    "ssn": other["ssn"],
                },
                reason,
            )
        if reason == "Same household":
            return (
                a,
                other | {name: a[name] for name in ("last_name", "address", "city", "zip", "phone")},
                reason,
            )
        namesake = {name: a[name] for name in ("first_name", "last_name", "sex")} | {"middle_name": ""}
        return (
            a,
            other | namesake | {"birth_date": a["birth_date"][:5] + other["birth_date"][5:8] + "21"},
            reason,
        )

    def too_thin(self) -> tuple[Person, Person, str]:
        a = self.person()
        known = {name: a[name] for name in ("first_name", "last_name", "sex")}
        return a, dict.fromkeys(a, "") | known | {"birth_date": "1900-01-01"}, "Too little data"
