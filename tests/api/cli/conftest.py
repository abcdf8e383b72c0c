import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()
PATIENCE = 120  # seconds; only a failing test waits that long


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def kiln():
    def run(*arguments, text="", status=0, **options):
        command = ["kiln", *arguments]
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=PATIENCE, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def repl(kiln):
    return lambda text, status=0: kiln("repl", "-O0", text=text, status=status)


class Terminal:
    """A process whose controlling terminal is a pseudo-terminal."""

    def __init__(self, arguments, environment):
        self.keyboard, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        self.process = subprocess.Popen(
            ["kiln", *arguments], stdin=device, stdout=device, stderr=device, env={**os.environ, **environment},
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)
        self.unread = b""

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def expect(self, text):
        """Gives all that was shown up to the text, and with it."""
        wanted = text.replace("\n", "\r\n").encode()
        while wanted not in self.unread:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], f"no {text!r} in {self.unread!r}"
            self.unread += os.read(self.keyboard, 65536)
        before, _, self.unread = self.unread.partition(wanted)
        return before.decode().replace("\r\n", "\n") + text

    def enter(self, keys, prompt="kiln> "):
        """Types a line, and gives what follows its echo up to the next prompt."""
        self.type(keys + "\r")
        self.expect("\n")
        return self.expect(prompt).removesuffix(prompt)


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments, **environment):
        opened.append(Terminal(arguments, environment))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.keyboard)
