"""Drives headless Chromium over its DevTools pipe, which needs no other package."""

import base64
import json
import os
import shutil
import subprocess
import time

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") if os.name == "posix" else None
PHONE, DESKTOP = (390, 844), (1920, 1080)
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-smooth-scrolling",
    "--disable-features=IsolateSandboxedIframes",  # So that one session reaches a sandboxed frame.
    "--remote-debugging-pipe",
]
_KEY_CODES = {"ArrowDown": 40}
"""Chromium scrolls by a key's code, not its name."""
_AWAIT_A_CLICK = (
    "done = false; addEventListener('mouseup', () => setTimeout(() => done = true), {once: true})"
)


class Browser:
    def __init__(self, profile):
        flags = [*_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._count, self._unread, self._session, self.events = 0, b"", {}, []
        self._clock, self._frame = 0, {}
        self.new_tab()

    def new_tab(self):
        """Opens one and turns to it."""
        self._session = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Network", "Runtime", "Log"):
            self.send(f"{domain}.enable")

    @property
    def tab(self):
        return self._session

    def turn_to(self, tab):
        self._session = tab
        self.send("Page.bringToFront")

    def send(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while True:
            while b"\0" not in self._unread:
                piece = self._process.stdout.read1()
                assert piece, "Chromium has stopped"
                self._unread += piece
            text, _, self._unread = self._unread.partition(b"\0")
            answer = json.loads(text)
            if answer.get("id") == self._count:
                assert "error" not in answer, answer
                return answer["result"]
            self.events.append(answer)

    def load(self, address, size):
        """Without waiting for the page's script."""
        self._is_phone = size == PHONE
        self.leave_frame()
        width, height = size
        self.send("Page.navigate", url="about:blank")
        metrics = {"deviceScaleFactor": 2 if self._is_phone else 1, "mobile": self._is_phone}
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, **metrics)
        self.send("Emulation.setTouchEmulationEnabled", enabled=self._is_phone)
        self.events.clear()
        self.send("Page.navigate", url=address)
        self.wait_for("location.href !== 'about:blank' && document.readyState === 'complete'")

    def open(self, address, size):
        self.load(address, size)
        self.wait_for("document.querySelector('#controls')?.hidden === false")

    def enter_frame(self):
        """Expressions are now evaluated in the page's frame. To be clicked, it must fill the page."""
        frame = self.send("Page.getFrameTree")["frameTree"]["childFrames"][0]["frame"]["id"]
        self._frame = {
            "contextId": self.send("Page.createIsolatedWorld", frameId=frame)["executionContextId"]
        }

    def leave_frame(self):
        self._frame = {}

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, **self._frame)
        return answer["result"].get("value")

    def wait_for(self, expression):
        end = time.monotonic() + 30
        while not self.value(expression):
            assert time.monotonic() < end, (expression, self.problems())
            time.sleep(0.02)

    def text(self, selector="body"):
        return self.value(f"document.querySelector('{selector}').innerText").replace("\xa0", " ")

    def _input(self, kind, pause=0.0, **params):
        """The page sees this pause on every machine. DevTools' own `timestamp` can stall Chromium."""
        if pause:
            self._clock += 1000 * pause
            self.value(f"Object.defineProperty(Event.prototype, 'timeStamp', {{value: {self._clock}}}) && 0")
        self.send(f"Input.dispatch{kind}Event", **params)

    def _centre(self, selector):
        self.value(f"(target = document.querySelector('{selector}')).scrollIntoView({{block: 'nearest'}})")
        box = self.value("target.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def drag(self, selector, across, down):
        start = self._centre(selector)
        end = {"x": start["x"] + across, "y": start["y"] + down}
        if self._is_phone:
            for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
                self._input("Touch", type=kind, touchPoints=points)
        else:
            for kind, place in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
                self._input("Mouse", type=kind, button="left", clickCount=1, **place)

    def press(self, selector, times=1, pause=0.15):
        """A tap on a phone, and a click otherwise. Further ones hit the same place, each after the pause."""
        place = self._centre(selector)
        for count in range(1, times + 1):
            wait = pause if count > 1 else 1
            self.value(_AWAIT_A_CLICK)
            if self._is_phone:
                self._input("Touch", wait, type="touchStart", touchPoints=[place])
                self._input("Touch", type="touchEnd", touchPoints=[])
            else:
                self._input("Mouse", wait, type="mousePressed", button="left", clickCount=count, **place)
                self._input("Mouse", type="mouseReleased", button="left", clickCount=count, **place)
            self.wait_for("done")

    def keys(self, *keys):
        for key in keys:
            self._input("Key", 1, type="keyDown", key=key, windowsVirtualKeyCode=_KEY_CODES.get(key, 0))
            self._input("Key", type="keyUp", key=key)

    def strike(self, key, times=1, is_held=False):
        """A key that also types, or presses the button in focus. A held one repeats for seconds."""
        text = {"Enter": "\r"}.get(key, key)
        for count in range(times):
            pause = 1 if is_held or not count else 0.15
            self._input("Key", pause, type="keyDown", key=key, text=text, autoRepeat=is_held and count > 0)
            if not is_held or count == times - 1:
                self._input("Key", type="keyUp", key=key)

    def type(self, text):
        self.send("Input.insertText", text=text)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    def printed(self):
        return base64.b64decode(self.send("Page.printToPDF")["data"])

    def problems(self):
        """Errors, and requests for anything outside the file."""
        return [
            event
            for event in self.events
            if event["method"] == "Runtime.exceptionThrown"
            or event["params"].get("entry", {}).get("level") == "error"
            or not event["params"].get("request", {"url": "file:"})["url"].startswith(("file:", "data:"))
        ]

    def close(self):
        self._process.stdin.close()  # Chromium quits when its pipe closes.
        self._process.wait(30)
        self._process.stdout.close()
