"""A scripted Gemini API on the loopback interface, for tests of the real client.

    with GeminiServer() as server:
        server.streamed.add("Hello!")                       # for Chat.stream
        server.generated.add(rate_limit(0.1), {"ok": True})  # for Chat.ask
        server.understood.add({"commands": []})              # for `understand`
        settings = server.settings()

A step of a script is a text, a dict (sent as JSON), the result of one of the functions below, or
a function from the Request to any of those. A script that has run out plays its `default`.
"""

import json
import re
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fakes import claims, understanding

from najimi.settings import Settings

API_KEY = "loopback-key"
MAX_BATCH = 100
# A minute's and a day's requests on the free tier. Each text to embed counts as one.
FREE_TIER = {"EmbedContent": (100, 1000), "Generate": (15, 1000)}
SCHEMA_KEYWORDS = {
    *("$id", "$defs", "$ref", "$anchor", "type", "format", "title", "description", "enum", "items"),
    *("prefixItems", "minItems", "maxItems", "minimum", "maximum", "anyOf", "oneOf"),
    *("properties", "required", "propertyOrdering"),
}
SOUNDS = {
    f"audio/{it}" for it in ("wav", "mp3", "mpeg", "aiff", "aac", "ogg", "flac", "m4a", "webm")
}


@dataclass
class Request:
    model: str
    action: str
    headers: dict
    body: dict

    @property
    def texts(self):
        """The texts to embed, or the system instruction and the messages."""
        if "requests" in self.body:
            contents = [each["content"] for each in self.body["requests"]]
        else:
            contents = [self.body.get("systemInstruction", {}), *self.body["contents"]]
        return [part.get("text", "") for each in contents for part in each.get("parts", [])]

    @property
    def text(self):
        return "\n".join(self.texts)

    @property
    def data(self):
        return json.loads(self.texts[-1])

    @property
    def reads_a_message(self):
        return (self.schema or {}).get("title") in ("Commands", "Wishes")

    @property
    def schema(self):
        return self.body.get("generationConfig", {}).get("responseJsonSchema")


@dataclass
class Reply:
    """A 200 in one or more events; `then_hang` keeps the connection open after them."""

    events: list
    then_hang: bool = False


@dataclass
class Failure:
    code: int
    status: str
    message: str
    details: tuple = ()


def reply(*pieces, finish="STOP"):
    """Text in the given pieces. With `finish=None` the stream ends without saying why."""
    candidates = [{"content": {"role": "model", "parts": [{"text": piece}]}} for piece in pieces]
    if finish:
        candidates[-1]["finishReason"] = finish
    return Reply([{"candidates": [candidate]} for candidate in candidates])


def cut_off(*pieces):
    return reply(*pieces, finish="MAX_TOKENS")


def safety_block():
    return Reply([{"candidates": [{"finishReason": "SAFETY"}]}])


def prompt_block():
    return Reply([{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}])


def hang(*pieces):
    """Send these pieces, if any, and then nothing until the server is closed."""
    return Reply(reply(*pieces, finish=None).events, then_hang=True)


def vectors(*rows):
    return Reply([{"embeddings": [{"values": list(row)} for row in rows]}])


def rate_limit(retry_delay):
    info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{retry_delay}s"}
    return Failure(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", (info,))


def over_quota(kind, period, retry_delay):
    quota = {"quotaId": f"{kind}RequestsPer{period}PerProjectPerModel-FreeTier"}
    failure = rate_limit(retry_delay)
    failure.details += (
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [quota]},
    )
    return failure


def unavailable():
    return Failure(503, "UNAVAILABLE", "The model is overloaded.")


def unknown_model():
    return Failure(404, "NOT_FOUND", "The model is not found for API version v1beta.")


def bad_key():
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
    return Failure(400, "INVALID_ARGUMENT", "API key not valid.", (info,))


def hashed_words(request):
    """Embeds texts so that those which share words, or pairs of Japanese characters, are near."""
    rows = []
    for each, text in zip(request.body["requests"], request.texts, strict=True):
        text = re.sub(r"^(task: search result \| query|title: none \| text): ", "", text).lower()
        row = [0.0] * each.get("outputDimensionality", 3072)
        for word in re.findall(r"[a-z0-9]+", text) + re.findall(r"(?=([^\x00-\x7f]{2}))", text):
            row[zlib.crc32(word.encode()) % len(row)] += 1
        rows.append(row)
    return vectors(*rows)


def _keywords(schema):
    yield from schema
    for key, inner in schema.items():
        nested = (
            inner.values() if key in ("properties", "$defs") else inner if key == "anyOf" else ()
        )
        for it in [inner] if key == "items" else nested:
            yield from _keywords(it)


def _broken_rule(request):
    if len(request.body.get("requests", ())) > MAX_BATCH:
        return "At most 100 requests can be in one batch."
    if unknown := set(_keywords(request.schema or {})) - SCHEMA_KEYWORDS:
        return f"Unknown name {min(unknown)} in the schema."
    parts = [part for each in request.body.get("contents", ()) for part in each.get("parts", ())]
    calls, results = (
        [part[kind].get("id") for part in parts if kind in part]
        for kind in ("functionCall", "functionResponse")
    )
    if calls != results or None in calls:
        return "Each function response must have the id of its call."
    files = (
        it.get("mimeType") or it.get("mime_type")
        for part in parts
        if (it := part.get("inlineData"))
    )
    return next(
        (f"Unsupported MIME type: {it}" for it in files if "audio/" in it and it not in SOUNDS),
        None,
    )


class Script:
    """The answers to one kind of call, and the requests that it has had."""

    def __init__(self, default):
        self.default = default
        self.steps = deque()
        self.requests = []

    def add(self, *steps):
        self.steps.extend(steps)

    def play(self, request):
        self.requests.append(request)
        try:
            step = self.steps.popleft()
        except IndexError:
            step = self.default
        if callable(step):
            step = step(request)
        if isinstance(step, dict):
            step = json.dumps(step, ensure_ascii=False)
        return reply(step) if isinstance(step, str) else step


class GeminiServer:
    def __init__(self):
        unscripted = Failure(400, "INVALID_ARGUMENT", "The script has run out.")
        self.streamed = Script(unscripted)
        self.generated = Script(unscripted)
        self.understood = Script(lambda request: understanding(request.data))
        self.claims_checked = Script(claims())
        self.embedded = Script(hashed_words)
        self.requests = []
        self.free_tier_clock = None
        """A function that gives the time in seconds. With one, the free tier's limits apply."""
        self.used = {kind: [] for kind in FREE_TIER}
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._http.request_queue_size = 128  # The default of 5 drops a burst of customers.
        self._http.server_bind()
        self._http.server_activate()
        self._http.gemini = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def environment(self):
        """Variables that point a child process at this server."""
        return {"GOOGLE_API_KEY": API_KEY, "NAJIMI_GEMINI_BASE_URL": self.url}

    def settings(self, **overrides):
        values = {"GOOGLE_API_KEY": API_KEY, "gemini_base_url": self.url}
        values |= {"model": "gemini", "embeddings": "gemini"}
        return Settings(_env_file=None, **values | overrides)

    def answer(self, request):
        self.requests.append(request)
        if request.headers.get("x-goog-api-key") != API_KEY:
            return bad_key()
        if rule := _broken_rule(request):
            return Failure(400, "INVALID_ARGUMENT", rule)
        if refusal := self.free_tier_clock and self._charge(request, self.free_tier_clock()):
            return refusal
        if (request.schema or {}).get("title") == "ClaimCheck":
            return self.claims_checked.play(request)
        scripts = {
            "streamGenerateContent": self.streamed,
            "generateContent": self.understood if request.reads_a_message else self.generated,
            "batchEmbedContents": self.embedded,
        }
        script = scripts.get(request.action)
        return script.play(request) if script else unknown_model()

    def _charge(self, request, now):
        kind = "EmbedContent" if "requests" in request.body else "Generate"
        cost, (a_minute, a_day) = len(request.body.get("requests", [None])), FREE_TIER[kind]
        recent = [at for at in self.used[kind] if at > now - 60]
        if len(self.used[kind]) + cost > a_day:
            return over_quota(kind, "Day", 30)
        if (excess := len(recent) + cost - a_minute) > 0:
            return over_quota(kind, "Minute", int(recent[excess - 1] + 60 - now) + 1)
        self.used[kind] += [now] * cost
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, _, action = self.path.partition("?")[0].rpartition("/")[2].partition(":")
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.gemini.answer(Request(model, action, headers, body))
        if self.path.startswith("/v1/"):  # It does not serve every model.
            answer = unknown_model()
        with suppress(ConnectionError):  # The client may have given up.
            if isinstance(answer, Failure):
                self._send_json(answer.code, {"error": vars(answer)})
                return
            if action == "streamGenerateContent":
                self._send_events(answer.events)
            elif not answer.then_hang:
                self._send_json(200, _joined(answer.events))
            if answer.then_hang:
                self.server.gemini.closing.wait()

    def _send_json(self, code, body):
        data = json.dumps(body).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _send_events(self, events):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"data: {json.dumps(event)}\r\n\r\n".encode())

    def log_message(self, *arguments):
        """Keep the access log out of the tests' output."""


def _joined(events):
    if len(events) == 1:
        return events[0]
    candidates = [event["candidates"][0] for event in events]
    parts = [part for candidate in candidates for part in candidate["content"]["parts"]]
    return {"candidates": [candidates[-1] | {"content": {"role": "model", "parts": parts}}]}
