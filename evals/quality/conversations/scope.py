"""Scope: a request reaches its workflow, and one that the desk does not serve starts none."""

import re
from functools import partial
from pathlib import Path

from najimi import Assistant
from najimi.evals.harness.results import Result, Run
from najimi.evals.harness.understanding import LEFT_OUT
from najimi.evals.quality.conversations import reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.desks import DeskSpec, WorkflowSpec
from najimi.evals.quality.conversations.reporting import Miss, count
from najimi.evals.quality.conversations.sampling import Sample, routing_examples
from najimi.evals.quality.conversations.sets import requests
from najimi.evals.quality.conversations.sets.requests import Request
from najimi.evals.quality.conversations.sets.sgd import TODAY

METHOD = (
    "NatCS requests to an insurer, with five examples of each intent from the tune part, and"
    " CLINC's out-of-scope requests. Asking the customer which workflow they mean starts none. "
    + LEFT_OUT
)


class Scope:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        served = requests.served(data)
        examples = routing_examples((it for it in served if it.part == "tune"), _intent)
        workflows = (
            WorkflowSpec(name, _in_words(name), tuple(it.text for it in shown))
            for name, shown in examples.items()
        )
        self.desk = DeskSpec("insurer", tuple(workflows))
        unseen = (it for it in served if it not in examples.get(_intent(it), ()))
        self.requests = [
            request
            for kind in (unseen, requests.out_of_scope(data))
            for request in sample.take((it for it in kind if it.part == sample.part), _intent)
        ]

    def evaluate(self, run: Run, bench: Bench) -> Result:
        with bench.open(self.desk, whole=False) as assistant:
            outcomes = run.map("Scope", partial(_play, assistant), self.requests)
        played = list(zip(self.requests, outcomes, strict=True))
        right = [workflow == it.intent for it, (workflow, _) in played if it.intent]
        started = [workflow is not None for it, (workflow, _) in played if not it.intent]
        table = reporting.figures(
            count("In scope, routed right", right),
            count("Out of scope, started a workflow", started),
        )
        missed = [
            Miss(it.id, it.text, it.intent or "No workflow", workflow or "No workflow", reply)
            for it, (workflow, reply) in played
            if workflow != it.intent
        ]
        return reporting.result(
            "scope", self.sample, bench.model_name, METHOD, table, reporting.misses(missed)
        )


def _play(assistant: Assistant, request: Request) -> tuple[str | None, str]:
    turn = assistant.send(request.id, request.text, at=TODAY)
    return turn.workflow, turn.reply


def _intent(request: Request) -> str:
    return request.intent or ""


def _in_words(intent: str) -> str:
    """NatCS has no descriptions, so PayBill is described as "Pay bill"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", intent).capitalize()
