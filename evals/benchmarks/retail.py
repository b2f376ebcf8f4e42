"""τ²-bench's retail tasks, as conversations between the retail pack and a customer."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from najimi.assistant import Assistant
from najimi.errors import InputError
from najimi.evals.benchmarks.shoppers import Conversation, RetailTask, Shopper
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.evals.harness.understanding import leave_out_the_judge
from najimi.packs.pack import Pack
from najimi.packs.tools import Refusal, ToolContext
from najimi.settings import scratch_folder
from najimi.stores.records import now


def load(data: Path) -> tuple[Path, list[RetailTask]]:
    """The database's path, and the tasks, each with the id of its customer under `user`."""
    data = data / "tau2-retail" if (data / "tau2-retail").is_dir() else data
    try:
        database, tasks = (json.loads((data / it).read_bytes()) for it in ("db.json", "tasks.json"))
        return data / "db.json", [task | {"user": _customer_of(task, database)} for task in tasks]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{data} must hold the retail domain's db.json and tasks.json.") from None


def changes_in(task: RetailTask, pack: Pack) -> Iterator[tuple[str, dict[str, Any]]]:
    """The reference actions that change something. The customer's id is no argument of ours."""
    for action in task["evaluation_criteria"]["actions"]:
        if action["name"] in pack.actions:
            yield action["name"], {k: v for k, v in action["arguments"].items() if k != "user_id"}


def evaluate(
    run: Run,
    opener: Callable[[str], Assistant],
    shopper: Shopper,
    tasks: list[RetailTask],
    *,
    judge: bool,
) -> Result:
    played = run.map("Tasks", partial(_play, opener, shopper, judge), tasks)
    changing = [it for it in played if it["changes"]]
    rows: list[list[Cell]] = [
        [name, len(group), *(sum(it[key] for it in group) for key in ("solved", "changed_rightly"))]
        for name, group in (("All", played), ("With a change to make", changing))
    ]
    each: list[list[Cell]] = [
        [it["id"], "yes" if it["solved"] else "no", it["talk"]] for it in played
    ]
    return Result(
        name="retail",
        method=f"{played[0]['model']} serves {shopper.description}"
        " A task is solved if the account and orders end as its reference actions"
        " leave them, the customer's questions were answered with the right facts, and a customer"
        " who needed a person reached one."
        f" Replies are on, and the judge is {'on' if judge else 'off'}.",
        tables=[
            Table(headings=["Tasks", "Count", "Solved", "Orders and account right"], rows=rows),
            Table(headings=["Task", "Solved", "Conversation"], rows=each),
        ],
    )


def _play(
    opener: Callable[[str], Assistant], shopper: Shopper, judge: bool, task: RetailTask
) -> dict[str, Any]:
    with scratch_folder() as folder, opener(folder) as assistant:
        changes = list(changes_in(task, assistant.services.pack))
        if not judge:
            leave_out_the_judge(assistant)
        conversation = Conversation(assistant, task)
        answers = " ".join(turn.reply for turn in shopper.converse(conversation, changes))
        services, checked = assistant.services, {"identified": "yes"}
        ours = ToolContext(
            task["user"], now(), services.pack_folder, services.settings.pack_options, checked
        )
        reference = replace(ours, folder=Path(folder) / "reference", action_id="reference")
        for name, arguments in changes:
            with suppress(Refusal):
                services.pack.tools[name](arguments, reference)
        same = account(services.pack, ours) == account(services.pack, reference)
    criteria = task["evaluation_criteria"]
    told = all(states(answers, fact) for fact in criteria.get("communicate_info") or ())
    needs_person = any(step["name"] == "transfer_to_human_agents" for step in criteria["actions"])
    return {
        "id": task["id"],
        "model": assistant.model_name,
        "changes": len(changes),
        "changed_rightly": same,
        "solved": same and told and (conversation.reached_a_person or not needs_person),
        "talk": "\n".join(f"you> {it.said}\nnajimi> {it.reply}" for it in conversation.turns),
    }


def states(reply: str, fact: str) -> bool:
    """As a whole word or number: "10" is not in "#W2101" or "$10.25", but "4.5" is in "$4.50"."""
    zeros = "0*" if re.fullmatch(r"\d+\.\d+", fact) else ""
    whole = rf"(?<!\w)(?<!\d\.){re.escape(fact)}{zeros}(?!\w|\.\d)"
    return bool(re.search(whole, reply.replace(",", ""), re.IGNORECASE))


def account(pack: Pack, context: ToolContext) -> tuple[Any, dict[str, Any]]:
    user = pack.tools["get_user_details"]({}, context)
    look_up = pack.tools["get_order_details"]
    return user, {key: look_up({"order_id": key}, context) for key in user["orders"]}


def _customer_of(task: RetailTask, database: dict[str, Any]) -> str:
    """Najimi is told who the customer is, as a signed-in session would tell it."""
    for action in task["evaluation_criteria"]["actions"]:
        given = action["arguments"]
        if order := database["orders"].get(given.get("order_id")):
            return str(order["user_id"])
        if given.get("user_id") in database["users"]:
            return str(given["user_id"])
    known = task["user_scenario"]["instructions"]["known_info"].lower()

    def signs(key: str) -> int:
        user = database["users"][key]
        named = (key, user["email"], " ".join(user["name"].values()), user["address"]["zip"])
        return sum(sign.lower() in known for sign in named)

    return str(max(database["users"], key=signs))
