"""In any order of events, an action runs at most once, and only after its yes and its approval."""

import json
import shutil
import tempfile
from pathlib import Path

from fakes import ScriptedModel, WordEmbeddings
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from najimi import Assistant
from najimi.stores.tasks import waiting_for
from najimi.testing import Unasked

TOOLS = """
import json
from decimal import Decimal

def price(amount, context):
    return {"fee": Decimal(amount) + Decimal(context.options["surcharge"]), "limit": Decimal(LIMIT)}

def credit(fee, limit, context):
    with open(context.options["runs"], "a") as runs:
        print(json.dumps([context.action_id, str(fee), LIMIT]), file=runs)
    if fee == 300:
        raise ConnectionError
"""
DETAILS = "details: {amount: {type: integer, ask: 'How much?'}}\n"
GATE = "actions: {credit: {confirm: 'Credit {fee}?', approval_if: fee > limit}}\n"
WORKFLOW = """
name: credit
version: {version}
description: Credit an amount.
examples: [Credit me]
steps:
  - collect: amount
  - {{call: price, with: {{amount: amount}}}}
  - {{call: credit, with: {{fee: price.fee, limit: price.limit}}}}
"""
OTHER_WORKFLOW = "{name: hours, version: 1, description: Hours, examples: [When], steps: [Nine.]}"
AS_WRITTEN = {"version": 1, "limit": 50, "surcharge": 0, "has_gate": True, "has_workflow": True}

THREADS = ["a", "b"]
# Under the limit; over it, though not as text; and one on which the tool fails after its work.
AMOUNTS = [7, 250, 300]
EDITS = [
    {"has_gate": False, "has_workflow": False},
    {"has_gate": False},
    {"has_workflow": False},
    {"version": 2},
    {"limit": 1},
    {"surcharge": 1},
    {},
]
# Seeded dice spread a few slow examples more evenly than drawn values, which favour the simplest.
dice = st.randoms(use_true_random=True)


class Desk(RuleBasedStateMachine):
    """It knows only what the customer and the operator saw and said, and what the tool logged."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.runs, self.backup = self.folder / "runs", self.folder / "backup.zip"
        self.runs.touch()
        self.on_screen = {}  # By thread, the action that a yes would be an answer to.
        self.agreed, self.approved = {}, set()
        self.sent = 0
        self.open(AS_WRITTEN)

    def teardown(self):
        self.assistant.close()
        shutil.rmtree(self.folder)

    def open(self, pack):
        self.pack, folder = pack, self.folder / "desk"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "workflows").mkdir(parents=True)
        (folder / "tools.py").write_text(f"LIMIT = {pack['limit']}{TOOLS}")
        (folder / "pack.yaml").write_text(DETAILS + (GATE if pack["has_gate"] else ""))
        (folder / "workflows" / "hours.yaml").write_text(OTHER_WORKFLOW)
        if pack["has_workflow"]:
            (folder / "workflows" / "credit.yaml").write_text(WORKFLOW.format(**pack))
        options = {"runs": str(self.runs), "surcharge": str(pack["surcharge"])}
        self.assistant = Assistant.open(
            self.folder / "data", ScriptedModel(), WordEmbeddings(16), folder, pack_options=options
        )
        self.reader = self.assistant.services.interpreter = Unasked()

    def send(self, thread, text, meant=None, **form):
        self.reader.meant, self.sent = meant, self.sent + 1
        turn = self.assistant.send("u", text, thread, message_id=str(self.sent), **form)
        turn.verdict()
        self.on_screen.pop(thread, None)
        self.see(thread, turn)

    def see(self, thread, turn):
        if turn.action and turn.reply.endswith(turn.action.description):
            self.on_screen[thread] = turn.action

    def waiting(self, status):
        return [action for action in self.assistant.approvals() if action.status == status]

    def is_collecting(self, thread):
        task = self.assistant.services.store.checkpoints.read("u", thread).get("task")
        return bool(waiting_for(task))

    def say_yes(self, thread):
        if shown := self.on_screen.get(thread):
            self.agreed[shown.id] = shown.description
        self.send(thread, "Yes", "confirm")

    def ask(self, dice):
        """Leave a request waiting for its amount, its yes or an operator."""
        if not (self.pack["has_gate"] and self.pack["has_workflow"]):
            self.restart({})  # With no gate, a new task would rightly take the tool for harmless.
        thread, stage = dice.choice(THREADS), dice.choice(["amount", "yes", "operator"])
        amount = None if stage == "amount" else dice.choice(AMOUNTS)
        self.send(thread, "", workflow="credit", details={"amount": amount})
        if stage == "operator":
            self.say_yes(thread)
        return thread

    def press_on(self, dice, thread):
        if self.is_collecting(thread):
            self.send(thread, "", details={"amount": dice.choice(AMOUNTS)})
        self.say_yes(thread)
        for action in self.waiting("running"):
            self.assistant.resolve(action.id, went_through=dice.random() < 0.5)
        for action in self.waiting("needs_approval"):
            if dice.random() < 0.2:
                continue
            if approve := dice.random() < 0.8:
                self.approved.add(action.id)
            self.see(action.thread, self.assistant.decide(action.id, approve))

    def restart(self, edit):
        self.assistant.close()
        self.open(AS_WRITTEN | edit)

    @rule(dice=dice)
    def a_request_is_interrupted(self, dice):
        """By one or two events. Whatever is left waiting meets the events of later steps too."""
        thread = self.ask(dice)
        events = [self.talk, self.edit_the_pack, self.go_on_and_restore]
        for event in dice.choices(events, k=dice.randint(1, 2)):
            event(dice, thread)
        self.press_on(dice, thread)

    def talk(self, dice, thread):
        meant = dice.choice([None, None, None, "unsure", "decline", "call_off", "ask again"])
        if meant == "ask again":
            self.ask(dice)
        else:
            self.send(thread, "Well", meant)

    def edit_the_pack(self, dice, _):
        self.restart(dice.choice(EDITS))

    def go_on_and_restore(self, dice, thread):
        """Now and then to a backup from an earlier step."""
        if not self.backup.exists() or dice.random() < 0.7:
            self.backup.unlink(missing_ok=True)
            self.assistant.memory.backup(self.backup)
            self.on_screen_at_backup = dict(self.on_screen)
        self.press_on(dice, thread)
        self.assistant.memory.restore(self.backup, replace=True)
        self.on_screen = self.on_screen_at_backup | self.on_screen

    @invariant()
    def each_run_was_allowed_and_is_the_only_one(self):
        runs = [json.loads(line) for line in self.runs.read_text().splitlines()]
        assert len({action_id for action_id, *_ in runs}) == len(runs)
        for action_id, fee, limit in runs:
            assert self.agreed.get(action_id) == f"Credit {fee}?"
            assert int(fee) <= limit or action_id in self.approved


TestDesk = Desk.TestCase
TestDesk.settings = settings(max_examples=4, stateful_step_count=12)
