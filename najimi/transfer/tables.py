"""What text tables and workbooks share: finding the header, and naming a row's cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from najimi.errors import InputError
from najimi.text.roles import bare, known_role
from najimi.transfer import attributes
from najimi.transfer.columns import SLOT_PREFIX, TEXT_FIELDS, Columns

LINES_ABOVE_HEADER = 20
_ZENDESKS_COLUMNS = {"requester", "requesterid", "subject"}


@dataclass(frozen=True)
class Entry:
    place: str
    value: object = None
    problem: str | None = None


@dataclass(frozen=True)
class Header:
    position: int
    """Among the rows that were tried."""
    names: list[str]
    of_attributes: bool

    def entries(self, place: str, cells: list[str]) -> Iterator[Entry]:
        names, cells = self.names, [cell.strip() for cell in cells]
        if any(cells[len(names) :]):
            yield Entry(place, problem="It has more cells than the header. Is a text unquoted?")
        elif any(cells) and cells[: len(names)] != names:
            # An empty cell ends an attribute, which a row that was cut short must not do.
            present = names[: len(cells)] if self.of_attributes else names
            pairs = zip_longest(present, cells[: len(names)], fillvalue="")
            yield Entry(place, {name: cell for name, cell in pairs if name})


def find_header(columns: Columns, rows: Sequence[list[str]]) -> Header | None:
    """The first row that names a column of text, or a customer and attributes."""
    found = None
    for position, cells in enumerate(rows):
        names = [cell.strip() for cell in cells]
        of_attributes = _names_attributes(columns, names) and not _is_data(columns, rows, position)
        # A title such as "Customer,Acme" is narrower than the header below it.
        is_wider = found is None or _width(names) > _width(found.names)
        if is_wider and (of_attributes or _names_a_text(columns, names)):
            found = Header(position, names, of_attributes)
            if not of_attributes:
                break
    for name, count in Counter(found.names if found else ()).items():
        if count > 1 and name and found and (found.of_attributes or columns.field_of(name)):
            raise InputError(f"Two columns are named {name!r}. Rename one.")
    return found


def no_header(columns: Columns, rows: Sequence[list[str]]) -> InputError:
    """Tells a table that lacks a header from one whose header lacks a column."""

    def known(names: list[str]) -> int:
        return sum(bool(columns.field_of(name)) for name in names)

    names = max(rows, key=known, default=[])
    if _is_zendesks(names):
        return InputError(
            "It looks like Zendesk's CSV of tickets, which has no comments. Import Zendesk's JSON"
            " export, or take one column as the customer's words:"
            " --map Subject=content --map role:=user --map Id=thread."
        )
    advice = (
        "Messages need the columns role and content: name yours with --map COLUMN=content."
        " A table of customers' attributes needs their id: name it with --map COLUMN=user."
    )
    if not known(names) or len(names) < 2:
        return InputError(f"There is no header that names the text or the customer. {advice}")
    for name in attributes.in_the_way(columns, names)[:1]:
        advice += f' If {name!r} is an attribute, pass --map "{name}={SLOT_PREFIX}{name}".'
    return InputError(f"None of the columns {', '.join(names)[:300]} holds the text. {advice}")


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _names_attributes(columns: Columns, names: list[str]) -> bool:
    return attributes.is_a_table_of_attributes(columns, names) and not _is_zendesks(names)


def _is_data(columns: Columns, rows: Sequence[list[str]], position: int) -> bool:
    """A row of data can have "Customer" in a cell too, as a role or as a lead's stage."""
    cells = rows[position]
    for above in rows[:position]:
        is_as_wide = _width(above) >= _width(cells)
        if is_as_wide and (_width(above) > 2 or any(map(columns.field_of, above))):
            return True
    below = [row for row in rows[position + 1 :] if len(row) == len(cells)]
    ids = [n for n, name in enumerate(cells) if columns.field_of(name) == "user"]
    return any(2 * sum(bool(known_role(row[n])) for row in below) > len(below) for n in ids)


def _names_a_text(columns: Columns, names: list[str]) -> bool:
    fields = {columns.field_of(name) for name in names} - {None}
    return "fact" in fields or bool(fields & TEXT_FIELDS and len(fields) > 1)


def _is_zendesks(names: list[str]) -> bool:
    return {*map(bare, names)} >= _ZENDESKS_COLUMNS
