"""Random work on a case base, beside a plain model of what it should then hold."""

import random
from collections import Counter

import pytest

from core.errors import InputError
from core.patients.table import Table
from core.store import location
from core.survival.follow_up import Coding
from core.workflows import versions
from core.workflows.cases.adding import add_cases
from core.workflows.cases.status import status
from core.workflows.cases.stored import case_records, delete_cases
from core.workflows.cases.undoing import standing_imports, undo_import
from tests.site import keep_model_needing_msi

pytestmark = pytest.mark.usefixtures("unlaunched")
TOOL, STEPS = "colorectal", 250
NAMES = [f"P{number}" for number in range(9)]
FOLLOW_UP = ("time_months", "event")


class Expected:
    """Each patient's versions, oldest first, with the import that sent each."""

    def __init__(self):
        self.versions, self.imports, self.needs_msi, self.seen = {}, 0, False, Counter()

    @property
    def cases(self):
        return {name: own[-1][1] for name, own in self.versions.items() if own}

    def outcome(self, sent, correct):
        """The case that a row makes, or None if it is to be rejected."""
        if (old := self.cases.get(sent["patient_id"])) is None:
            is_whole = {"age", *FOLLOW_UP} <= sent.keys() and (
                sent.get("msi") or not self.needs_msi
            )
            return {name: value for name, value in sent.items() if value} if is_whole else None
        if correct:
            if self.needs_msi and "msi" in old and sent.get("msi") == "":
                return None
            return {name: value for name, value in (old | sent).items() if value}
        new = old | {name: value for name, value in sent.items() if value}
        differing = {name for name in old if new[name] != old[name]}
        goes_back = int(new["time_months"]) < int(old["time_months"])
        if differing - set(FOLLOW_UP) or goes_back or (differing and old["event"] == "1"):
            return None
        return new

    def send(self, rows, correct):
        before = self.cases
        taken = {r["patient_id"]: case for r in rows if (case := self.outcome(r, correct))}
        kinds = Counter(
            "added" if name not in before else "same" if case == before[name] else "updated"
            for name, case in taken.items()
        )
        self.seen += kinds + Counter(rejected=len(rows) - len(taken))
        if self.needs_msi:
            lacking = [n for n in taken if "msi" not in taken[n] and taken[n] != before[n]]
            self.seen["updated without msi"] += len(lacking)
        if kinds["added"] or kinds["updated"]:
            self.imports += 1
            for name, case in taken.items():
                self.versions.setdefault(name, []).append((self.imports, case))
        return kinds["added"], kinds["updated"], kinds["same"], len(rows) - len(taken)

    @property
    def standing(self):
        return sorted({number for own in self.versions.values() for number, _ in own})

    def undo(self, number):
        for own in self.versions.values():
            if own and own[-1][0] == number:
                own.pop()
                self.seen["restored" if own else "removed"] += 1
            elif number in dict(own):
                self.seen["left for later work"] += 1


class Analyst:
    def __init__(self, seed):
        self.rng, self.expected, self.files, self.erased = random.Random(seed), Expected(), [], []
        self.notes = {name: [] for name in NAMES}

    def some(self):
        return self.rng.sample(NAMES, self.rng.randint(1, 4))

    def follow_up(self):
        return {"time_months": str(self.rng.randint(0, 60)), "event": self.rng.choice("0001")}

    def note(self, name):
        """A word that no other version of any case has."""
        self.notes[name].append(f"note{self.rng.getrandbits(60):x}")
        return self.notes[name][-1]

    def send(self, rows, correct=False):
        self.files.append((rows, correct))
        keep = ["note"] if "note" in rows[0] else []
        done = add_cases(TOOL, Table.of_records(rows), Coding(), "a test", correct, keep)
        counts = done.added, done.updated, done.unchanged, len(done.rejected_rows)
        assert counts == self.expected.send(rows, correct), (rows, done.reasons)

    def add(self):
        fixed = {"sex": "male", "stage": "II", "site": "colon"}
        self.send(
            [
                {"patient_id": name, "age": str(60 + int(name[1])), "note": self.note(name)}
                | {"msi": self.rng.choice(["", "high"])}
                | fixed
                | self.follow_up()
                for name in self.some()
            ]
        )

    def resend(self):
        """An earlier file, or what is stored together with one patient's news."""
        if self.files and self.rng.random() < 0.5:
            rows, correct = self.rng.choice(self.files[-3:])
            if not any(row.get("note") in self.erased for row in rows):
                self.send(rows, correct)
        elif stored := list(self.expected.cases.values()):
            self.send([stored[0] | self.follow_up(), *stored[1:4]])

    def update(self):
        self.send([{"patient_id": name} | self.follow_up() for name in self.some()])

    def correct(self):
        change = self.rng.choice([{"stage": "III"}, {"msi": ""}, {"msi": "low"}, self.follow_up()])
        rows = [{"patient_id": name, "note": self.note(name)} | change for name in self.some()]
        self.send(rows, correct=True)

    def activate(self):
        self.expected.needs_msi = not self.expected.needs_msi
        versions.activate(TOOL, "with-msi" if self.expected.needs_msi else "sweden-us", "a test")

    def undo(self):
        number = self.rng.randint(max(self.expected.imports - 3, 1), self.expected.imports + 1)
        if number in self.expected.standing:
            undo_import(TOOL, number, "a test")
            self.expected.undo(number)
        else:
            with pytest.raises(InputError, match="has no import"):
                undo_import(TOOL, number, "a test")

    def delete(self):
        name = self.rng.choice(NAMES)
        was_stored = bool(self.expected.versions.pop(name, None))
        assert delete_cases(TOOL, [name.lower()], "a test") == was_stored
        self.expected.seen["deleted"] += was_stored
        self.erased += self.notes[name]
        on_disk = b"".join(file.read_bytes() for file in location.home().glob("*.sq*"))
        assert not [note for note in self.notes[name] if note.encode() in on_disk]


@pytest.mark.parametrize("seed", [0, 1])
def test_the_case_base_holds_exactly_the_expected_cases(each_database, seed):
    keep_model_needing_msi("with-msi")
    analyst = Analyst(seed)
    steps = ["add", "resend", "update", "correct", "activate", "undo", "delete"]
    for step in analyst.rng.choices(steps, [4, 3, 3, 2, 1, 4, 2], k=STEPS):
        getattr(analyst, step)()
        cases = analyst.expected.cases
        stored = case_records(TOOL)
        assert len(stored) == len(cases) and {row["patient_id"]: row for row in stored} == cases
        assert status(TOOL).events == sum(case["event"] == "1" for case in cases.values())
        assert [each.id for each in standing_imports(TOOL)][::-1] == analyst.expected.standing
    # Every kind of outcome was met, so that no rule above went untried.
    assert len(analyst.expected.seen) == 9 and min(analyst.expected.seen.values()) >= 3
