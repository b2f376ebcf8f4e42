"""A turn in a thread that an operator holds: memory goes on, and the assistant says nothing."""

from langchain_core.messages import AIMessage

from najimi.nodes import Services
from najimi.nodes.reply.recording import note_the_turn, write_down
from najimi.nodes.state import State, sent_at
from najimi.stores.db.ledger import Edit
from najimi.stores.desk import hand_overs, holds, tallies
from najimi.stores.layers import notes, transcript
from najimi.stores.layers.notes import Note
from najimi.stores.records import new_id

NOT_KEPT = {
    "en": "The customer sent a message and asked for it not to be kept, so it is not shown.",
    "ja": "お客様が記録しないよう希望したメッセージがあるため、表示していません。",
}
GONE_PRIVATE = {
    "en": "The customer has gone off the record, so the assistant answers them from here on.",
    "ja": "お客様が記録しないことを希望したため、以降はアシスタントが応対します。",
}


def stay_silent(state: State, services: Services, *, private: bool, unread: bool) -> State:
    if not private:
        write_down(state, services, unread=unread)
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        if edit.account():
            tallies.count(edit, state["incoming"]["thread"], with_person=True)
            if private:
                _tell_the_operator(edit, state, NOT_KEPT)
        note_the_turn(edit, state | {"held": True})
    nothing = AIMessage("", id=transcript.reply_id(state["message_id"]))
    return State(
        held=True, reply="", unwritten=None, forgetting=None, messages=[*state["messages"], nothing]
    )


def end_the_hold(state: State, services: Services) -> None:
    """An operator reads the record, so off the record the customer would be talking to nobody."""
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        if edit.account():
            holds.release(edit, state["incoming"]["thread"])
            hand_overs.mark(edit, state["incoming"]["thread"], attended=False)
            _tell_the_operator(edit, state, GONE_PRIVATE)


def _tell_the_operator(edit: Edit, state: State, words: dict[str, str]) -> None:
    thread, text = state["incoming"]["thread"], words[state["language"]]
    notes.add(edit, [Note(id=new_id(), thread=thread, text=text, at=sent_at(state))])
