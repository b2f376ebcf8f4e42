"""It imports from wherever the bundled packs did, as a user's copy of one would."""

from langchain_core.tools import tool

from najimi.errors import InputError
from najimi.packs.tools import Refusal, ToolContext
from najimi.text.folding import fold
from najimi.text.terms import terms

from .loans import LOANS


@tool
def find_loan(loan_id: str):
    """A loan, with its late fee."""
    if loan_id == "LN-500":
        raise InputError("The catalogue is down.")
    return LOANS.get(loan_id)


def find_branch(words: str, among: list[str]):
    return next((it for it in among if fold(it) in terms(words)), None)


def opening_time(context: ToolContext):
    """When the library opens."""
    return f"We open at {context.options['opens']}"


def today(context: ToolContext):
    context.session["asked_the_day"] = "yes"
    return context.now.date()


def plan_waiver(loan_id: str):
    if not LOANS[loan_id].fee:
        raise Refusal("There is nothing to waive.", "延滞料はありません。")
    return {"fee": LOANS[loan_id].fee}


def waive_fee(loan_id: str, customer_id: str, context: ToolContext):
    assert context.action_id
    _note(context, f"{customer_id} waived {LOANS[loan_id].fee} on {loan_id}")


def reserve_book(title: str, branch: str, user_id: str, context: ToolContext):
    _note(context, f"{user_id} reserved {title} at {branch}")


def book_room(day: str, seats: int, context: ToolContext):
    _note(context, f"{context.customer} booked {seats} on {day}")


def list_couriers(context: ToolContext):
    assert context.timeout
    assert context.memory.profile["address"]
    assert context.memory.facts
    assert context.memory.cases is not None
    return [{"value": "C-1", "label": "the bicycle", "about": "It is the quickest."}]


def send_leaflets(copies: int, address: str | None, courier: str):
    raise ConnectionError("The courier hung up, so an operator must check.")


def pass_on(brief: str, context: ToolContext):
    assert brief
    _note(context, f"{context.customer} was passed on")


def _note(context, line):
    context.folder.mkdir(parents=True, exist_ok=True)
    with (context.folder / "done.txt").open("a", encoding="utf-8") as file:
        print(line, file=file)
