"""Lists, a page at a time."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel

from najimi.server.methods import LARGEST_PAGE

T = TypeVar("T")

Offset = Annotated[int, Query(ge=0, le=2**53)]
Limit = Annotated[int, Query(ge=1, le=LARGEST_PAGE)]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_offset: int | None


def page(items: Sequence[T], offset: int, limit: int) -> Page[T]:
    end = offset + limit
    return Page(items=list(items[offset:end]), next_offset=end if end < len(items) else None)


def one_more(found: Sequence[T], offset: int, limit: int) -> Page[T]:
    """A page out of a query that began at `offset`, and asked for one more than `limit`."""
    return Page(items=list(found[:limit]), next_offset=offset + limit if found[limit:] else None)
