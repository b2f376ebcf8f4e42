"""najimi chat"""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from typer import Option

from najimi.cli.memory import show_profile
from najimi.cli.options import DataDir, Embeddings, Model, Pack, User, open_assistant
from najimi.cli.output import lines, note, show, show_reading, show_recalled, show_verdict
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi import Assistant, Attachment, Turn

HELP = """\
/recalled  what the last reply was given
/reading   what your last message was taken for
/verdict   what the judge made of your last message
/profile   what is on record about you
/attach F  send that file with your next message
/approve   as the operator, approve the action that waits (or /reject)
/new       start a new thread
/quit      leave"""


def chat(
    user: User,
    thread: Annotated[str | None, Option(metavar="NAME", help="Carry on this thread.")] = None,
    timezone: Annotated[str | None, Option(metavar="ZONE", help="Such as Asia/Tokyo.")] = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show what was recalled and judged in every turn.")
    ] = False,
    off_the_record: Annotated[
        bool, Option("--off-the-record", help="Store nothing of this conversation.")
    ] = False,
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    pack: Pack = None,
) -> None:
    """Talk to the assistant as a customer."""
    from najimi import inputs

    inputs.identifier(user)
    with open_assistant(data_dir, model, embeddings=embeddings, pack=pack) as assistant:
        if timezone:
            assistant.memory.set_timezone(user, timezone)
        session = _Session(assistant, user, verbose, off_the_record)
        session.start(thread)
        for line in filter(None, lines("you> ")):
            if line.lower() in ("/quit", "/exit"):
                break
            try:
                session.take(line)
            except InputError as error:
                note(f"Error: {error}")
        session.finish()


@dataclass
class _Session:
    _assistant: "Assistant"
    _user: str
    _verbose: bool
    _off_the_record: bool
    _thread: str = ""
    _turn: "Turn | None" = None
    _files: "list[Attachment]" = field(default_factory=list)

    def start(self, thread: str | None = None) -> None:
        self._thread = thread or f"chat-{secrets.token_hex(3)}"
        note(f"Thread {self._thread}. Type /help for commands.")

    def take(self, line: str) -> None:
        match line.lower():
            case "/new":
                self.start()
            case "/profile":
                if self._turn:
                    self._turn.verdict()
                show_profile(self._assistant.memory.profile(self._user))
            case "/recalled":
                show_recalled(self._last_turn().recalled)
            case "/reading":
                show_reading(self._last_turn().reading)
            case "/verdict":
                show_verdict(self._last_turn().verdict())
            case command if command.startswith("/attach "):
                from najimi import Attachment

                self._files.append(Attachment.read(line.split(maxsplit=1)[1].strip("'\"")))
            case "/approve" | "/reject" as command:
                self._decide(approve=command == "/approve")
            case command if command.startswith("/") and command[1:].isalpha():
                show(HELP)
            case _:
                self._send(line)

    def finish(self) -> None:
        try:
            if self._turn:
                self._turn.verdict(timeout=0.5)
        except TimeoutError:
            note("Letting the judge finish. If you stop it, it carries on next time.")

    def _send(self, text: str) -> None:
        show("najimi> ", end="", colour="cyan")
        files, self._files = self._files, []
        try:
            self._turn = self._assistant.send(
                self._user,
                text,
                self._thread,
                on_text=lambda piece: show(piece, end=""),
                off_the_record=self._off_the_record,
                attachments=files,
            )
        finally:
            show()
        if self._verbose:
            show_reading(self._turn.reading)
            show_recalled(self._turn.recalled)
            show_verdict(self._turn.verdict())

    def _decide(self, approve: bool) -> None:
        waiting = [it for it in self._assistant.approvals() if it.customer == self._user]
        if not waiting:
            raise InputError("Nothing of this customer's waits for an operator.")
        turn = self._assistant.decide(waiting[-1].id, approve)
        show(f"najimi> {turn.reply}" if turn else "Closed.", colour="cyan")
        if turn and turn.action and turn.action.note:
            show(turn.action.note, colour="yellow")

    def _last_turn(self) -> "Turn":
        if self._turn is None:
            raise InputError("Send a message first.")
        return self._turn
