"""Doubts that no single row raises, and that show when a file's rows are compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from najimi.text.folding import fold
from najimi.text.roles import bare, is_blank, is_flag, may_be_for_staff, yes_or_no
from najimi.transfer.columns import Columns, DoubtError, flag_doubt, label_doubt
from najimi.transfer.rows import Row

_LONGEST_LABEL = 30
_HIDES_NOTHING = re.compile(
    "(?:is|has|was)?(?:(?:un)?read|seen|edited|starred|pinned|helpful|liked|attachments?|bot|auto"
    "(?:mated)?|weight|rating|score|turn|index|seq|no)|既読|未読|編集済み?|添付(?:あり|ファイル)?|評価"
)
_SAYS_IT_WAS_SHOWN = re.compile("external|facing|tocustomer|^(?:is)?sent$|社外|送信|送付|向け")
_TELLS_PEOPLE_APART = re.compile(
    "(?:requester|customer|client|contact|user|sender|from|顧客|お客様|依頼者|送信者)?の?"
    "(?:e?mail(?:address)?|phone(?:number)?|tel|externalid|メール(?:アドレス)?|電話(?:番号)?)"
)
_MAY_BE_THE_AUTHOR = re.compile("user|ユーザー")


class Said(NamedTuple):
    """Where a message stands."""

    customer: str
    thread: str | None
    role: str


class Doubts:
    """Is shown every message, with the cells that were not read, and is then asked to `check`."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._no_flags: set[str] = set()
        self._flags = defaultdict[str, dict[Said, set[str]]](lambda: defaultdict(set))
        self._rows = Counter[Said]()
        self._filled = Counter[tuple[str, Said]]()
        self._labels: dict[tuple[Said, str, str], None] = {}
        self._contacts = defaultdict[tuple[str, str], set[str]](set)
        self._attributes: dict[tuple[str, object, str], tuple[int, str]] = {}
        """By customer, time and slot, the hash of a cell and the place of its row."""

    def see_attributes(self, row: Row) -> None:
        """Rows that disagree may be orders, messages or namesakes, and nothing says which holds."""
        for slot, text in row.fields["cells"].items():
            key, digest = (row.user, row.fields.get("at"), slot), hash(fold(text))
            first, place = self._attributes.setdefault(key, (digest, row.place))
            if first != digest:
                raise DoubtError(
                    f"{row.user!r} has two values for {slot!r}, at {place} and {row.place}. A table"
                    " of attributes needs one row for each customer, or a column that dates each"
                    " row: --map COLUMN=at. For messages, pass --map COLUMN=content."
                )

    def see(self, said: Said, unread: Mapping[str, object]) -> None:
        self._rows[said] += 1
        for name, value in unread.items():
            if is_blank(value):
                continue
            if said.role == "user" and _TELLS_PEOPLE_APART.fullmatch(bare(name)):
                self._contacts[name, said.customer].add(bare(value))
            if name not in self._no_flags and is_flag(value):
                self._flags[name][said].add(fold(str(value)))
                self._filled[name, said] += 1
            else:
                self._no_flags.add(name)
                if len(str(value)) <= _LONGEST_LABEL and may_be_for_staff(value):
                    self._labels[said, name, str(value)] = None

    def check(self) -> None:
        self._check_flags()
        self._check_labels()
        if column := self._columns.guessed("user"):
            self._check_namesakes(column)
            self._check_authors(column)

    def _check_flags(self) -> None:
        replies = [it for it in self._rows if it.role == "assistant"]
        for name in self._flags if replies else ():
            if name in self._no_flags or _HIDES_NOTHING.fullmatch(bare(name)):
                continue
            says_no = any(not yes_or_no(it) for said in replies for it in self._values(name, said))
            if _SAYS_IT_WAS_SHOWN.search(bare(name)) and says_no:
                raise flag_doubt(name)
            marks_a_reply = any(it.role == "assistant" for it in self._flags[name])
            if marks_a_reply and not self._is_about_threads(name, replies):
                raise flag_doubt(name)

    def _is_about_threads(self, name: str, replies: list[Said]) -> bool:
        """As `Resolved` is: a reply has the same value as the message that it answers."""
        pairs = [(it, it._replace(role="user")) for it in replies]
        is_answer = any(asked in self._rows for _, asked in pairs)
        return is_answer and all(
            len(self._values(name, reply) | self._values(name, asked)) == 1
            for reply, asked in pairs
        )

    def _values(self, name: str, said: Said) -> set[str]:
        has_blanks = self._filled[name, said] < self._rows[said]
        return self._flags[name].get(said, set()) | ({""} if has_blanks else set())

    def _check_labels(self) -> None:
        """A label that the customer's own message has is the thread's topic."""
        for said, name, label in self._labels:
            asked = said._replace(role="user")
            if said.role == "assistant" and (asked, name, label) not in self._labels:
                raise label_doubt(name, label)

    def _check_namesakes(self, column: str) -> None:
        for (name, customer), contacts in self._contacts.items():
            is_a_name = not (re.search(r"[\d@]", customer) or bare(column).endswith("id"))
            if is_a_name and len(contacts) > 1:
                raise DoubtError(
                    f"{customer!r} has more than one {name!r}, and may be several people."
                    f' Pass --map "{name}=user", or else --map "{column}=user".'
                )

    def _check_authors(self, column: str) -> None:
        """An agent's id never speaks as a customer, and turns up in customers' threads."""
        asked = [it for it in self._rows if it.role == "user"]
        customers, threads = {it.customer for it in asked}, {it.thread for it in asked}
        replies = [it for it in self._rows if it.role != "user"]
        nobody_is_answered = all(it.customer not in customers for it in replies)
        if not (nobody_is_answered and _MAY_BE_THE_AUTHOR.match(bare(column))):
            threads.discard(None)
        for it in replies:
            if it.customer not in customers and it.thread in threads:
                raise DoubtError(
                    f"The column {column!r} may be each row's author: {it.customer!r} only writes"
                    f' as support. Pass --map "{column}=author_id", or else --map "{column}=user".'
                )
