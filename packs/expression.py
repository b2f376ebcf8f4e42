"""Conditions and tool arguments: a small part of Python's syntax, walked and never executed."""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import PlainValidator

from najimi.errors import InputError
from najimi.packs.comparing import equal, is_in, is_true, ordered

MAX_LENGTH = 300

_WORDS = {"true": True, "false": False, "null": None}
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], object]] = {
    ast.Eq: equal,
    ast.NotEq: lambda left, right: not equal(left, right),
    ast.Lt: partial(ordered, operator.lt),
    ast.LtE: partial(ordered, operator.le),
    ast.Gt: partial(ordered, operator.gt),
    ast.GtE: partial(ordered, operator.ge),
    ast.In: is_in,
    ast.NotIn: lambda item, items: not is_in(item, items),
}
_TOKEN = re.compile(r"""(\s*)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S)""")
_MARK = "najimi_name_"
_ALLOWED = (
    *(ast.Name, ast.Attribute, ast.Constant, ast.List, ast.Load),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.Compare, *_COMPARISONS),
)


class Expression:
    def __init__(self, source: object) -> None:
        if not isinstance(source, str) or len(source) > MAX_LENGTH:
            raise ValueError(f"expected an expression of at most {MAX_LENGTH} characters")
        try:
            self._tree = ast.parse(_with_keywords_marked(source), mode="eval").body
        except SyntaxError as error:
            raise ValueError(f"cannot read {source!r}: {error.msg}") from None
        nodes = list(ast.walk(self._tree))
        if not all(isinstance(node, _ALLOWED) for node in nodes):
            raise ValueError(
                f"{source!r} may hold only names, fields, numbers, quoted text, lists, "
                "and, or, not, in, ==, !=, <, <=, > and >="
            )
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = node.id.removeprefix(_MARK)
            elif isinstance(node, ast.Attribute):
                node.attr = node.attr.removeprefix(_MARK)
        self.names = {node.id for node in nodes if isinstance(node, ast.Name)} - _WORDS.keys()

    def evaluate(self, scope: Mapping[str, object]) -> Any:
        return _evaluate(self._tree, {**scope, **_WORDS})

    def holds(self, scope: Mapping[str, object]) -> bool:
        return is_true(self.evaluate(scope))


ExpressionField = Annotated[Expression, PlainValidator(Expression)]


def field_of(value: object, name: str) -> object:
    """Only keys are followed, never attributes. A typo is an error, lest it read as false."""
    if not isinstance(value, Mapping) or name not in value:
        raise InputError(f"there is no field named {name!r} to read")
    return value[name]


def _with_keywords_marked(source: str) -> str:
    """Where a value is due, a word such as `from` or `class` is a name, whatever Python thinks."""
    marked, previous, value_is_due = "", "", True
    for space, token in _TOKEN.findall(" ".join(source.splitlines()).strip()):
        is_keyword = keyword.iskeyword(token) and token not in ("True", "False", "None")
        if (previous == "." and keyword.iskeyword(token)) or (
            value_is_due and is_keyword and token != "not" and (previous, token) != ("not", "in")
        ):
            token = _MARK + token
        value_is_due = token in ("and", "or", "not", "in") or token in "([,.<>=!-"
        marked, previous = marked + space + token, token
    return marked


def _evaluate(node: ast.expr, scope: Mapping[str, object]) -> Any:
    match node:
        case ast.Constant(value=constant):
            return constant
        case ast.Name(id=name):
            return field_of(scope, name)
        case ast.Attribute(value=owner, attr=name):
            return field_of(_evaluate(owner, scope), name)
        case ast.List(elts=items):
            return [_evaluate(item, scope) for item in items]
        case ast.UnaryOp(op=sign, operand=operand):
            value = _evaluate(operand, scope)
            return not is_true(value) if isinstance(sign, ast.Not) else -value
        case ast.BoolOp(op=word, values=operands):
            for operand in operands:
                value = _evaluate(operand, scope)
                if is_true(value) == isinstance(word, ast.Or):
                    break
            return value
        case ast.Compare(left=first, ops=comparisons, comparators=operands):
            left = _evaluate(first, scope)
            for comparison, operand in zip(comparisons, operands, strict=True):
                right = _evaluate(operand, scope)
                if not _COMPARISONS[type(comparison)](left, right):
                    return False
                left = right
            return True
    raise AssertionError(f"{type(node).__name__} is allowed but not evaluated")
