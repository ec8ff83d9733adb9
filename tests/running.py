"""A cheney command in a process of its own, as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from tests.waiting import wait_for

TIMEOUT = 180


@contextmanager
def running(*words, program=("-m", "cheney"), python=(sys.executable,), end=signal.SIGTERM):
    """Gives its JSON `lines` as they come, and the `first`. It must end cleanly when told."""
    command = [*python, *program, *words, "--json", "--no-browser", "--port", "0"]
    lines = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0
    ) as ran:

        def read():
            for line in ran.stdout:
                lines.append(json.loads(line))

        reader = threading.Thread(target=read)
        reader.start()
        try:
            wait_for(lambda: lines or ran.poll() is not None, TIMEOUT)
            assert lines, ran.stderr.read()
            yield SimpleNamespace(first=lines[0], lines=lines, process=ran)
        finally:
            # Ctrl-C goes to the whole group: a Windows venv's python.exe only starts the real one.
            with suppress(ProcessLookupError):
                os.killpg(ran.pid, end) if end == signal.SIGINT else ran.send_signal(end)
            watchdog = threading.Timer(TIMEOUT, os.killpg, (ran.pid, signal.SIGKILL))
            watchdog.start()
            complaints = ran.stderr.read()
            reader.join()
            watchdog.cancel()
    assert "Traceback" not in complaints, complaints
    assert ran.returncode == 0
