"""Reads an Excel workbook's visible sheets as tables."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from najimi.errors import InputError
from najimi.text.roles import bare, is_unsent, may_be_for_staff
from najimi.transfer.columns import IGNORE, Columns, DoubtError
from najimi.transfer.tables import LINES_ABOVE_HEADER, Entry, Header, find_header, no_header

LARGEST_UNPACKED = 512 * 2**20
_EMPTY_CELLS_ALLOWED, _MORE_FOR_EACH_FILLED = 1_000_000, 50
_STAFF = re.compile("staff|agent|team|admin|担当者|スタッフ|オペレーター")


def entries(columns: Columns, path: Path) -> Iterator[Entry]:
    try:
        _check_size(path)
        book = CalamineWorkbook.from_path(path)
        shown = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        sheets = {title: book.get_sheet_by_name(title) for title in shown}
    except InputError:
        raise
    except (BadZipFile, CalamineError, expat.ExpatError, ValueError, zlib.error):
        raise InputError("It is not an Excel workbook, or has a password.") from None
    for hidden in (title for title in book.sheet_names if title not in sheets):
        columns.pass_over(f"hidden sheet {hidden}")
    tables, tried = 0, []
    for title, sheet in sheets.items():
        cells = [[_cell(value) for value in row] for row in sheet.to_python(False)]
        tried += (top := cells[:LINES_ABOVE_HEADER])
        is_wanted = columns.mapped(f"sheet {title}") != IGNORE
        if is_wanted and (header := find_header(columns, top)):
            tables += 1
            yield from _sheet(columns, sheet, cells, header)
        elif cells:
            columns.pass_over(f"sheet {title}")
    if not tables:
        raise no_header(columns, tried)


def _check_size(path: Path) -> None:
    """Calamine allocates every cell up to the farthest, and aborts the process if it cannot."""
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"A workbook may unpack to {LARGEST_UNPACKED >> 20} MB. Use CSV.")
        sheets = (name for name in archive.namelist() if re.search(r"sheets/[^/]+\.xml$", name))
        extents = [_Extent(archive.open(name)) for name in sheets]
    allowed = _EMPTY_CELLS_ALLOWED + _MORE_FOR_EACH_FILLED * sum(one.filled for one in extents)
    if sum(extent.area for extent in extents) > allowed:
        widest = max(extents, key=lambda extent: extent.area)
        raise InputError(
            f"A sheet reaches row {widest.rows:,} and column {widest.columns:,}, but is nearly"
            f" empty. Delete the stray cells, such as {widest.farthest}, or save the table as CSV."
        )


class _Extent:
    """How far a sheet's filled cells reach."""

    def __init__(self, xml: IO[bytes]) -> None:
        self.rows = self.columns = self.filled = self._row = self._column = 0
        self.farthest = self._reference = ""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._see
        with xml:
            parser.ParseFile(xml)

    @property
    def area(self) -> int:
        return self.rows * self.columns

    def _see(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "c":
            self._move_to(attributes.get("r", ""))
        elif tag in ("v", "is"):
            self.filled += 1
            if self._row > self.rows or self._column > self.columns:
                self.farthest = self._reference
                self.rows, self.columns = max(self.rows, self._row), max(self.columns, self._column)

    def _move_to(self, reference: str) -> None:
        """A cell that gives no reference follows the one before it."""
        self._reference, letters = reference[:12], reference[:12].rstrip("0123456789")
        if not reference:
            self._column += 1
            return
        self._row, self._column = int(reference[len(letters) :]), 0
        for letter in letters.upper():
            self._column = self._column * 26 + ord(letter) - ord("A") + 1


def _sheet(
    columns: Columns, sheet: CalamineSheet, cells: list[list[str]], header: Header
) -> Iterator[Entry]:
    """A sheet that `--map` names is read as a column of that name, with a yes in every row."""
    name, title = f"sheet {sheet.name}", sheet.name
    is_mapped = columns.mapped(name) is not None
    if not is_mapped and (may_be_for_staff(title) or is_unsent(title) or _STAFF.match(bare(title))):
        raise DoubtError(
            f'The sheet {title!r} may not be for customers. Pass --map "{name}=private" to keep'
            f' it as notes, --map "{name}=public", or --map "{name}={IGNORE}" to leave it out.'
        )
    start, filled = header.position + 1, _with_merged_cells(sheet, cells)
    read = [column for column, heading in enumerate(header.names) if columns.field_of(heading)]
    for number, (own, row) in enumerate(zip(cells[start:], filled[start:], strict=True), start + 1):
        if own != row and not any(own[column] for column in read):
            continue  # The lower part of a tall row.
        for entry in header.entries(f"{name}, row {number}", row):
            if is_mapped and isinstance(entry.value, dict):
                entry.value[name] = "yes"
            yield entry


def _with_merged_cells(sheet: CalamineSheet, cells: list[list[str]]) -> list[list[str]]:
    """Excel keeps a merged cell's value in its first row, and shows it beside all of them."""
    filled = [*map(list, cells)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in filled[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = cells[top][column]
    return filled


def _cell(value: object) -> str:
    """Excel keeps 15 digits of a number, so a longer one shows its exponent, and is refused."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 1e15 else f"{value:E}"
    return str(value)
