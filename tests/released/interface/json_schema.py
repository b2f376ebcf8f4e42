"""Traits from JSON Schema, which HTTP, MCP and Studio all describe themselves in."""

import json

from interface.comparison import REQUIRED


def input_fields(schema):
    return {
        name: input_traits(it, name in schema.get("required", ()))
        for name, it in schema.get("properties", {}).items()
    }


def input_traits(schema, is_required):
    default = [f"default {json.dumps(schema['default'])}"] if "default" in schema else []
    return [*kinds(schema), *default, *[REQUIRED] * is_required]


def output_fields(schema):
    return {
        name: [*output_traits(it), *["always there"] * (name in schema.get("required", ()))]
        for name, it in schema.get("properties", {}).items()
    }


def output_traits(schema):
    """A reader is not hurt when null stops coming, only when it starts to."""
    found = kinds(schema)
    return [it for it in found if it != "null"] + ["never null"] * ("null" not in found)


def kinds(schema):
    found = [schema["$ref"].rpartition("/")[2]] if "$ref" in schema else []
    found += [schema["type"]] if "type" in schema else []
    found += [f"= {it}" for it in schema.get("enum", [schema.get("const")]) if it is not None]
    for option in [*schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        found += kinds(option)
    found += [f"of {it}" for it in kinds(schema["items"])] if "items" in schema else []
    return list(dict.fromkeys(found))


def referred_to(value, schemas):
    """The names of the schemas that it uses, at any depth."""
    names, unread = set(), [value]
    while unread:
        text = json.dumps(unread.pop())
        new = {name for name in schemas if f'/{name}"' in text} - names
        names |= new
        unread += [schemas[name] for name in new]
    return sorted(names)
