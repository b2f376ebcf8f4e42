"""The server's routes, and what they take and give."""

from interface import json_schema
from najimi.server.app import create_app


def describe(assistant):
    document = create_app(assistant).openapi()
    schemas = document["components"]["schemas"]
    routes = {
        f"{method.upper()} {path}": route
        for path, methods in document["paths"].items()
        for method, route in methods.items()
    }
    found = {name: _route(route) for name, route in routes.items()}
    requests = [route.get("requestBody") for route in routes.values()]
    for name in json_schema.referred_to(requests, schemas):
        found[f"request {name}"] = json_schema.input_fields(schemas[name])
    responses = [route["responses"] for route in routes.values()]
    for name in json_schema.referred_to(responses, schemas):
        found[f"response {name}"] = json_schema.output_fields(schemas[name])
    return found


def _route(route):
    members = {
        f"{it['in']} {it['name']}": json_schema.input_traits(it["schema"], it["required"])
        for it in route.get("parameters", ())
    }
    body = route.get("requestBody", {})
    for media_type, it in body.get("content", {}).items():
        is_required = body.get("required", False)
        members[f"body {media_type}"] = json_schema.input_traits(it["schema"], is_required)
    for status, response in route["responses"].items():
        for media_type, it in response.get("content", {"empty": {}}).items():
            members[f"{status} {media_type}"] = json_schema.output_traits(it.get("schema", {}))
    return members
