"""Arguments for OpenAI's client, which also reaches Azure, Ollama, llama.cpp and vLLM."""

from typing import Any

EMBED_AS_TEXT = {"check_embedding_ctx_length": False}
"""Otherwise the client downloads a tokenizer and sends token ids, which only OpenAI can read."""

_OPENAI_HOSTS = ("api.openai.com", ".azure.com")
# Azure refuses these in a strict schema. The answer is still checked against them.
_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")


def is_another_server(model: Any) -> bool:
    return not _host(model).endswith(_OPENAI_HOSTS)


def call_options(model: Any) -> dict[str, Any]:
    """OpenAI and the Responses API store requests by default. Others may refuse the parameter."""
    may_use_responses = model._use_responses_api({"tools": [{"type": "function"}]})
    return {"store": False} if may_use_responses or _host(model).endswith("openai.com") else {}


def response_format(schema: dict[str, Any]) -> dict[str, Any]:
    shape = {"name": schema["title"], "schema": _strict(schema), "strict": True}
    return {"response_format": {"type": "json_schema", "json_schema": shape}}


def _host(model: Any) -> str:
    client = model.root_async_client or model.root_client
    return str(client.base_url.host) if client else ""


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    strict = {key: value for key, value in schema.items() if key not in _LIMITS}
    if limits := [f"{key}: {schema[key]}" for key in _LIMITS if key in schema]:
        strict["description"] = f"{schema.get('description', '')} ({', '.join(limits)})".strip()
    for key in schema.keys() & {"properties", "$defs"}:
        strict[key] = {name: _strict(inner) for name, inner in schema[key].items()}
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [_strict(inner) for inner in schema["anyOf"]]
    if "properties" in schema:
        strict["additionalProperties"] = False
    return strict
