"""The store against a plain model of the rules: a list of statements, read in order of time."""

import shutil
import tempfile
from datetime import UTC, datetime, timedelta

from fakes import WordEmbeddings
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from najimi import Memory

START = datetime(2020, 1, 1, tzinfo=UTC)
DAYS = range(8)
customers = st.sampled_from(["c1", "c12"])
days = st.sampled_from(DAYS)
cities = st.sampled_from(["kobe", "nara", "sendai"])
devices = st.sampled_from(["printer", "tablet"])


def noon(day):
    return START + timedelta(days=day, hours=12)


class Ledger(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.mkdtemp()
        self.memory = Memory.open(self.folder, embeddings=WordEmbeddings(16))
        self.said = []  # (time, customer, slot, value, whether it begins or ends, expiry)
        self.steps = 0

    def teardown(self):
        self.memory.close()
        shutil.rmtree(self.folder)

    def moment(self, day):
        self.steps += 1
        return START + timedelta(days=day, seconds=self.steps)

    def expected(self, customer, at):
        true = set()
        for time, who, slot, value, begins, expires in sorted(self.said):
            if who == customer and time <= at and not (expires and expires <= at):
                if begins and slot == "address":
                    true = {each for each in true if each[0] != slot}
                (true.add if begins else true.discard)((slot, value))
        return true

    def state(self, customer, slot, value, day, expires=None):
        at = self.moment(day)
        self.memory.add(customer, value, slot, at, expires_at=expires)
        self.said.append((at, customer, slot, value, True, expires))

    @rule(customer=customers, city=cities, day=days)
    def move(self, customer, city, day):
        self.state(customer, "address", city, day)

    @rule(customer=customers, device=devices, day=days)
    def buy(self, customer, device, day):
        self.state(customer, "devices", device, day)

    @rule(customer=customers, day=days, length=st.integers(1, 3))
    def go_away(self, customer, day, length):
        self.state(customer, None, f"trip{self.steps}", day, START + timedelta(days=day + length))

    @rule(customer=customers, day=days, pick=st.integers(0, 9))
    def invalidate(self, customer, day, pick):
        at = self.moment(day)
        if true := self.memory.facts(customer, as_of=at):
            fact = true[pick % len(true)]
            self.memory.invalidate(customer, fact.id, at)
            self.said.append((at, customer, fact.slot, fact.value, False, None))

    @rule(customer=customers, topic=st.sampled_from(["address", "printer", None]))
    def purge(self, customer, topic):
        self.memory.purge(customer, topic=topic) if topic else self.memory.erase(customer)
        self.said = [it for it in self.said if it[1] != customer or (topic and topic not in it)]

    @rule()
    def reopen(self):
        self.memory.close()
        self.memory = Memory.open(self.folder, embeddings=WordEmbeddings(16))
        assert self.memory._store.index.disagreements() == 0

    @invariant()
    def every_day_agrees(self):
        for customer in ("c1", "c12"):
            for at in map(noon, DAYS):
                wanted = self.expected(customer, at)
                facts = self.memory.facts(customer, as_of=at)
                hits = self.memory.search(customer, "anything", k=99, as_of=at)
                assert sorted((str(it.slot), it.value) for it in facts) == sorted(
                    (str(slot), value) for slot, value in wanted
                )
                assert {(hit.slot, hit.value) for hit in hits} == wanted


TestLedger = Ledger.TestCase
TestLedger.settings = settings(max_examples=15, stateful_step_count=20)
