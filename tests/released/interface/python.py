"""What can be imported, and every type that its methods hand back."""

import dataclasses
import inspect
from functools import cached_property
from pkgutil import resolve_name

from pydantic import BaseModel

import najimi
import najimi.agents
from interface.annotations import hints, is_ours, parts, type_traits
from interface.comparison import REQUIRED

ENTRY_POINTS = (
    "najimi.agents.mcp:build",
    "najimi.cli:main",
    "najimi.server.app:create_app",
    *(f"najimi.errors:{it}" for it in ("InputError", "ModelError", "NajimiError", "StoreError")),
)
# Users copy the bundled packs, so whatever those import has to stay where it is.
IMPORTED_BY_PACKS = (
    "najimi.packs.tools:Refusal",
    "najimi.packs.tools:ToolContext",
    "najimi.stores.keywords:terms",
    "najimi.stores.text:fold",
)
NOT_BUILT_BY_USERS = ("Lessons", "Memory", "Turn")


def describe(assistant):
    paths = [f"{it.__name__}:{name}" for it in (najimi, najimi.agents) for name in it.__all__]
    paths += [*ENTRY_POINTS, *IMPORTED_BY_PACKS]
    imported = {path: thing for path in paths if (thing := _imported(path))}
    found = {"import": {path: [] for path in imported}}
    instances = [assistant, assistant.memory, assistant.lessons, najimi.Refusal("No.")]
    instances.append(najimi.agents.MemoryStore(assistant.memory))
    for thing in [*imported.values(), type(assistant.lessons)]:
        if inspect.isclass(thing):
            _add_class(found, thing)
            _add_calls(found, thing)
        else:
            found[f"{thing.__name__}()"] = signature(thing)
    for name in ("asend", "stream", "astream"):
        _spell_out_sends_arguments(found, f"Assistant.{name}()")
    for instance in instances:
        attributes, held = found[type(instance).__name__], _public(vars(instance))
        attributes |= {name: [] for name in held if name not in attributes}
    return found


def signature(function):
    members = {}
    given = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for position, it in enumerate(given):
        if it.kind in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
            is_positional = it.kind is it.VAR_POSITIONAL
            members["*" if is_positional else "**"] = [f"position {position}"] * is_positional
            continue
        members[it.name] = [
            *[f"position {position}"] * (it.kind is not it.KEYWORD_ONLY),
            *["keyword"] * (it.kind is not it.POSITIONAL_ONLY),
            REQUIRED if it.default is it.empty else f"default {it.default!r}",
        ]
    if not inspect.isclass(function):
        is_async = inspect.iscoroutinefunction(function)
        members["->"] = ["async" if is_async else "sync", *type_traits(_returned(function))]
    return members


def _imported(path):
    try:
        return resolve_name(path)
    except (ImportError, AttributeError):
        return None  # The comparison names it, along with whatever else is gone.


def _spell_out_sends_arguments(found, method):
    """Whether a method names them or passes them on is all one to its caller."""
    if {"*", "**"} <= found.get(method, {}).keys():
        found[method] = found["Assistant.send()"] | {"->": found[method]["->"]}
        if "stream" in method:
            del found[method]["on_text"]


def _add_class(found, kind):
    if kind.__name__ in found:
        return
    readable = _fields(kind) | _properties(kind)
    members = found[kind.__name__] = {name: type_traits(it) for name, it in readable.items()}
    if issubclass(kind, Exception):
        members["caught as"] = [it.__name__ for it in kind.__mro__[1:-2]]
    _add_classes_in(found, readable.values())


def _add_classes_in(found, annotations):
    for annotation in annotations:
        for kind in filter(is_ours, parts(annotation)):
            _add_class(found, kind)


def _add_calls(found, kind):
    if kind.__name__ not in NOT_BUILT_BY_USERS and inspect.isfunction(kind.__init__):
        found[f"{kind.__name__}()"] = signature(kind)
    for name in _own_names(kind):
        if inspect.isroutine(method := getattr(kind, name)) and callable(method):
            found[f"{kind.__name__}.{name}()"] = signature(method)
            _add_classes_in(found, [_returned(method)])


def _fields(kind):
    if issubclass(kind, BaseModel):
        return {name: it.annotation for name, it in kind.model_fields.items()}
    if dataclasses.is_dataclass(kind) or issubclass(kind, tuple | dict):
        annotated = hints(kind)
        return {name: annotated[name] for name in _public(annotated)}
    return {}


def _properties(kind):
    found = {}
    for name in _own_names(kind):
        member = inspect.getattr_static(kind, name)
        if isinstance(member, property):
            found[name] = _returned(member.fget)
        elif isinstance(member, cached_property):
            found[name] = _returned(member.func)
        elif isinstance(member, str):  # Such as a record's `layer`.
            found[name] = str
    return found


def _own_names(kind):
    return _public({name for base in filter(is_ours, kind.__mro__) for name in vars(base)})


def _returned(function):
    return hints(function).get("return")


def _public(names):
    return sorted(name for name in names if not name.startswith("_"))
