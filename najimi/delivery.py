"""One delivery of a customer's message, and recognising one that has come before."""

from collections.abc import Sequence
from datetime import datetime

from langchain_core.messages import AnyMessage

from najimi import inputs
from najimi.nodes.intake import last_question
from najimi.nodes.state import State, is_private
from najimi.stores.db.ledger import Ledger
from najimi.stores.layers import transcript
from najimi.stores.queues import actions, repeats
from najimi.stores.records import Message, new_id
from najimi.text.language import language_of
from najimi.text.secrets import mask

HANDLED = {
    "en": "I have already handled this message.",
    "ja": "このメッセージには対応済みです。",
}


class Delivery:
    """Use it under the customer's lock. Its `text` is masked."""

    def __init__(
        self,
        ledger: Ledger,
        user: str,
        thread: str,
        text: str,
        sent: datetime | None,
        given_id: str | None,
        window: Sequence[AnyMessage],
    ) -> None:
        self._ledger, self._user, self._window = ledger, user, window
        self._is_named = given_id is not None
        self._may_repeat = self._is_named or sent is not None

        def id_of(masked: str) -> str:
            if given_id is not None:
                return inputs.identifier(given_id, "message id")
            return transcript.derived_id(masked, thread, sent) if sent else new_id()

        self.text = mask(text, last_question(window))
        # A bare password is known for one only by the question that it first answered.
        for at, earlier in enumerate(window if self._may_repeat else ()):
            asked = last_question(window[:at])
            if earlier.type == "human" and id_of(masked := mask(text, asked)) == earlier.id:
                self.text = masked
        self.id = id_of(self.text)

    def first_answer(self) -> State | None:
        if not self._may_repeat:
            return None
        reply_id = transcript.reply_id(self.id)
        with self._ledger.read(self._user) as reader:
            transcript.check_same(reader.first(Message, source_id=self.id), self.text)
            if reply := reader.first(Message, source_id=reply_id):
                asked = (it.model_dump() for it in actions.find(reader) if it.message_id == self.id)
                return State(reply=reply.text, workflow=reply.workflow, action=next(asked, None))
        if not repeats.seen(self._ledger, self._request):
            return None
        # It was private, or has been purged since.
        held = (str(it.text) for it in self._window if it.id == reply_id)
        return State(reply=next(held, HANDLED[language_of(self.text) or "en"]), workflow=None)

    def note(self, answered: State) -> None:
        """Without this, a repeated "forget that" would forget the message before as well."""
        leaves_no_reply = is_private(answered) and answered["request"] != "show"
        if self._is_named or (self._may_repeat and leaves_no_reply):
            repeats.note(self._ledger, self._request)

    @property
    def _request(self) -> object:
        return ("turn", self._user, self.id)
