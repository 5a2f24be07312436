"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds of these."""

import base64
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection


class Tab:
    """`send` takes a command's Marionette name, its WebDriver path and its parameters."""

    def __init__(self, send):
        self.send = send
        send("SetWindowRect", "window/rect", width=1400, height=1000)

    def goto(self, address):
        for url in ("about:blank", address):
            self.send("Navigate", "url", url=url)
            # WebKit's driver may answer before the page has loaded.
            self.wait_for(f"() => document.URL.startsWith('{url}')")
            self.wait_for("() => document.readyState === 'complete'")
        self.evaluate("() => document.fonts.ready.then(() => new Promise(requestAnimationFrame))")

    def wait_for(self, function):
        deadline = time.monotonic() + 30
        while not self.evaluate(function):
            assert time.monotonic() < deadline, function
            time.sleep(0.05)

    def evaluate(self, function):
        return self.send("ExecuteScript", "execute/sync", script=f"return ({function})()", args=[])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("PerformActions", "actions", actions=[keyboard])

    def screenshot(self):
        return base64.b64decode(self.send("TakeScreenshot", "screenshot", full=False))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def connected(command, port):
    process = subprocess.Popen(command, start_new_session=True)
    try:
        for _ in range(600):
            with socket.socket() as connection:
                if connection.connect_ex(("127.0.0.1", port)) == 0:
                    connection.settimeout(60)
                    yield connection
                    return
            time.sleep(0.1)
        raise TimeoutError(f"{command} did not start")
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(profile):
    port = free_port()
    # With no names and no proxy, Firefox's own services cannot reach the network.
    settings = {"marionette.port": port, "network.dns.disabled": "true", "network.proxy.type": 0}
    lines = (f'user_pref("{name}", {value});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with connected(command, port) as connection, connection.makefile("rb") as replies:

        def receive():
            length = b"".join(iter(lambda: replies.read(1).strip(b":"), b""))
            return json.loads(replies.read(int(length)))

        def send(name, _path, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            assert not error, error
            return (result or {}).get("value")

        receive()
        send("NewSession", "")
        yield Tab(send)


@contextmanager
def webkit(_profile):
    port = free_port()
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    with connected([*screen, "WebKitWebDriver", f"--port={port}"], port) as connection:
        driver = HTTPConnection("127.0.0.1", port, timeout=60)
        driver.sock = connection

        def request(path, parameters):
            if path.endswith("screenshot"):
                driver.request("GET", path)
            else:
                driver.request("POST", path, json.dumps(parameters).encode())
            response = driver.getresponse()
            value = json.load(response)["value"]
            assert response.status == 200, value
            return value

        session = request("/session", {"capabilities": {}})["sessionId"]
        yield Tab(lambda _name, path, **rest: request(f"/session/{session}/{path}", rest))
