"""Reads types from annotations, so that no class has to be found by its module's path."""

import ast
import inspect
import sys
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints


def hints(thing):
    module = sys.modules[inspect.unwrap(thing).__module__]
    return get_type_hints(thing, localns=_imported_for_type_checking(module))


def parts(annotation):
    """The classes and literal values anywhere in it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return [*map(type, arguments), *arguments]
    if origin is Annotated:
        return parts(arguments[0])
    outer = origin or annotation
    is_named = isinstance(outer, type) and outer not in (Any, UnionType, NoneType)
    return [outer] * is_named + [part for it in arguments for part in parts(it)]


def type_traits(annotation):
    names = (it.__name__ if isinstance(it, type) else f"= {it}" for it in parts(annotation))
    return list(dict.fromkeys(names))


def is_ours(thing):
    return isinstance(thing, type) and thing.__module__.partition(".")[0] == "najimi"


@cache
def _imported_for_type_checking(module):
    names = {}
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
            exec("\n".join(map(ast.unparse, node.body)), dict(vars(module)), names)
    return names
