"""Drives headless Firefox over Marionette, its own protocol, which needs no other package."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox") if os.name == "posix" else None
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_KEYS = {"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "PageDown": "\ue00f"}
_PREFERENCES = {
    "marionette.port": 0,  # Any free one on the loopback, which it writes into the profile.
    # Nothing in the background may reach for the network.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "general.smoothScroll": False,
}


class Firefox:
    """It has those methods of `browser.Browser` that the tests of both use."""

    def __init__(self, profile):
        lines = (
            f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in _PREFERENCES.items()
        )
        (profile / "user.js").write_text("".join(lines))
        command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank"]
        environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
        self._process = subprocess.Popen(
            command,
            env=environment | {"HOME": str(profile)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            port = profile / "MarionetteActivePort"
            _wait(lambda: port.exists() and port.read_text().strip(), "Firefox has not started", 90)
            self._socket = socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=90)
            self._stream = self._socket.makefile("rb")
            self._read()
            self.send("NewSession")
        except BaseException:
            self._process.kill()
            raise

    def _read(self):
        length = b""
        while (letter := self._stream.read(1)) != b":":
            assert letter, "Firefox has stopped"
            length += letter
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **params):
        message = json.dumps([0, 1, f"WebDriver:{command}", params]).encode()
        self._socket.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = self._read()
        assert not error, error
        return result

    def load(self, address, size):
        """Its window is at least 450 or so wide."""
        self.send("Navigate", url="about:blank")
        self.send("SetWindowRect", width=size[0], height=size[1])
        self.send("Navigate", url=address)

    def open(self, address, size):
        self.load(address, size)
        self.wait_for("document.querySelector('#controls')?.hidden === false")

    def enter_frame(self):
        self.send("SwitchToFrame", id=0)

    def value(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[], sandbox="default")["value"]

    def wait_for(self, expression):
        _wait(lambda: self.value(expression), expression, 30)

    def text(self, selector="body"):
        return self.value(f"document.querySelector('{selector}').innerText").replace("\xa0", " ")

    def _point(self, selector, *actions):
        target = self.send("FindElement", using="css selector", value=selector)["value"]
        self.value(f"document.querySelector('{selector}').scrollIntoView({{block: 'nearest'}})")
        move = {"type": "pointerMove", "origin": {_ELEMENT: target[_ELEMENT]}, "x": 0, "y": 0}
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [move, *actions]}])
        self.send("ReleaseActions")

    def press(self, selector, times=1):
        self._point(selector, *[{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times)

    def drag(self, selector, across, down):
        move = {"type": "pointerMove", "origin": "pointer", "x": round(across), "y": round(down)}
        self._point(selector, {"type": "pointerDown", "button": 0}, move, {"type": "pointerUp", "button": 0})

    def keys(self, *keys):
        actions = [
            {"type": kind, "value": _KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")
        ]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("TakeScreenshot", full=False)["value"]))

    def printed(self):
        return base64.b64decode(self.send("Print")["value"])

    def close(self):
        self._stream.close()
        self._socket.close()
        self._process.terminate()
        self._process.wait(30)


def _wait(is_ready, failure, seconds):
    end = time.monotonic() + seconds
    while not is_ready():
        assert time.monotonic() < end, failure
        time.sleep(0.02)
