"""A chat endpoint on loopback that gives scripted answers."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop"):
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


def memories(*proposed):
    return completion(json.dumps({"memories": proposed}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        script = self.server.script
        answer = script.pop(0) if len(script) > 1 else script[0]
        with suppress(ConnectionError):
            answer(self) if callable(answer) else self.send(answer)

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


class LlmServer(ThreadingHTTPServer):
    """Each request takes the next answer of `script`: a body, or a function of the handler. The last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.stopped = [memories()], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()


def status(code, message="failed", **headers):
    return lambda handler: handler.send({"error": {"message": message}}, code, **headers)


def hang(handler):
    handler.server.stopped.wait()


def hang_up(handler):
    handler.close_connection = True


def trickle(handler):
    handler.send(b" ")
    while not handler.server.stopped.wait(0.02):
        handler.wfile.write(b" ")
