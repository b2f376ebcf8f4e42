"""A scripted OpenAI API on the loopback interface, as strict as Azure and Ollama are."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NOT_IN_STRICT_SCHEMAS = {"default", "minimum", "maximum", "minLength", "maxLength", "maxItems"}


class OpenAIServer(ThreadingHTTPServer):
    """Answers with `pieces` and then `finish`, or with `error`: a status and a code."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pieces, self.finish, self.error = ["Hello", " there."], "stop", None
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


def _is_strict(schema):
    if NOT_IN_STRICT_SCHEMAS & schema.keys() or ("$ref" in schema and len(schema) > 1):
        return False
    properties = schema.get("properties", {})
    is_closed = schema.get("additionalProperties") is False
    if properties and not (is_closed and set(schema["required"]) == properties.keys()):
        return False
    inner = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    return all(map(_is_strict, [*inner, schema["items"]] if "items" in schema else inner))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        shape = body.get("response_format", {}).get("json_schema")
        shape = shape or body.get("text", {}).get("format")
        if self.server.error:
            self._refuse(*self.server.error)
        elif shape and not (shape["strict"] and _is_strict(shape["schema"])):
            self._refuse(400, "invalid_json_schema")
        else:
            getattr(self, "_" + self.path.partition("?")[0].rpartition("/")[2])(body)

    def _embeddings(self, body):
        if not all(isinstance(text, str) for text in body["input"]):
            return self._refuse(400, "invalid_input_type")
        rows = [{"index": n, "embedding": [1.0, len(text)]} for n, text in enumerate(body["input"])]
        return self._send(200, {"data": rows, "model": body["model"]})

    def _completions(self, body):
        def event(finish, **choice):
            choices = [{"index": 0, "finish_reason": finish, **choice}]
            kind = "chat.completion.chunk" if "delta" in choice else "chat.completion"
            return {"id": "c", "object": kind, "created": 1, "model": "m", "choices": choices}

        pieces, finish = self.server.pieces, self.server.finish
        if not body.get("stream"):
            message = {"role": "assistant", "content": "".join(pieces)}
            return self._send(200, event(finish, message=message))
        events = [event(None, delta={"role": "assistant", "content": it}) for it in pieces]
        return self._stream([*events, event(finish, delta={})])

    def _responses(self, body):
        text = {"type": "output_text", "text": "".join(self.server.pieces), "annotations": []}
        message = {"type": "message", "id": "m", "role": "assistant", "content": [text]}
        whole = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m"}
        whole |= {"status": "completed", "output": [message | {"status": "completed"}]}
        if not body.get("stream"):
            return self._send(200, whole)
        place = {"item_id": "m", "output_index": 0, "content_index": 0}
        begun = whole | {"status": "in_progress", "output": []}
        events = [{"type": "response.created", "response": begun}]
        for piece in self.server.pieces:
            events.append({"type": "response.output_text.delta", "delta": piece, **place})
        if self.server.finish:
            events.append({"type": "response.completed", "response": whole})
        return self._stream(events)

    def _refuse(self, status, code):
        self._send(status, {"error": {"message": "Refused.", "type": code, "code": code}})

    def _send(self, status, body):
        self._write(status, "application/json", json.dumps(body))

    def _stream(self, events):
        lines = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        self._write(200, "text/event-stream", lines)

    def _write(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        """Keep the access log out of the tests' output."""
