"""Conditions and tool arguments: a small part of Python's syntax, walked and never executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator

from najimi.errors import InputError

MAX_LENGTH = 300

_WORDS = {"true": True, "false": False, "null": None}
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_ALLOWED = (
    *(ast.Name, ast.Attribute, ast.Constant, ast.List, ast.Load),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.Compare, *_COMPARISONS),
)


class Expression:
    def __init__(self, source: object) -> None:
        if not isinstance(source, str) or len(source) > MAX_LENGTH:
            raise ValueError(f"expected an expression of at most {MAX_LENGTH} characters")
        try:
            self._tree = ast.parse(" ".join(source.splitlines()).strip(), mode="eval").body
        except SyntaxError as error:
            raise ValueError(f"cannot read {source!r}: {error.msg}") from None
        nodes = list(ast.walk(self._tree))
        if not all(isinstance(node, _ALLOWED) for node in nodes):
            raise ValueError(
                f"{source!r} may hold only names, fields, numbers, quoted text, lists, "
                "and, or, not, in, ==, !=, <, <=, > and >="
            )
        self.names = {node.id for node in nodes if isinstance(node, ast.Name)} - _WORDS.keys()

    def evaluate(self, scope: Mapping[str, object]) -> Any:
        return _evaluate(self._tree, {**scope, **_WORDS})


ExpressionField = Annotated[Expression, PlainValidator(Expression)]


def field_of(value: object, name: str) -> object:
    """Only keys are followed, never attributes. A typo is an error, lest it read as false."""
    if not isinstance(value, Mapping) or name not in value:
        raise InputError(f"there is no field named {name!r} to read")
    return value[name]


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
            return not value if isinstance(sign, ast.Not) else -value
        case ast.BoolOp(op=word, values=operands):
            for operand in operands:
                value = _evaluate(operand, scope)
                if bool(value) == isinstance(word, ast.Or):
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
