"""A cheney command in a process of its own, as a user runs it."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

from tests.waiting import wait_for


@contextmanager
def running(*words, program=("-m", "cheney"), python=(sys.executable,), end=signal.SIGTERM):
    """Gives its JSON `lines` as they come, and the `first`. It must end cleanly when told."""
    command = [*python, *program, *words, "--json", "--no-browser", "--port", "0"]
    lines = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as ran:

        def read():
            for line in ran.stdout:
                lines.append(json.loads(line))

        reader = threading.Thread(target=read)
        reader.start()
        try:
            wait_for(lambda: lines or ran.poll() is not None)
            assert lines, ran.stderr.read()
            yield SimpleNamespace(first=lines[0], lines=lines, process=ran)
        finally:
            ran.send_signal(end)
            complaints = ran.stderr.read()
            reader.join()
    assert "Traceback" not in complaints, complaints
    assert ran.returncode == 0
