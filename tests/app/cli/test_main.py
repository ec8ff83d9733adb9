import io
import os
import signal
import subprocess
import sys
from unittest.mock import patch

import pytest

from cheney.cli.main import COMMANDS, main
from tests.commands import cheney

CHENEY = [sys.executable, "-m", "cheney"]


def test_help_leads_with_the_three_uses():
    opening, _, rest = cheney("--help").out.partition("usage:")
    assert all(use in opening for use in ("Perform", "Rehearse", "Score recordings"))
    assert all(f"\n  {name} " in rest for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    ran = cheney(f"{name} --help")
    assert ran.status == 0
    assert ran.out.startswith(f"usage: cheney {name}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hid 3S", "Did you mean hide?"),
        ("hide", "required: CARD"),
        ("hide 3S --loud", "--loud"),
        ("hide 3S --round two", "--round"),
        ("convention list extra", "extra"),
        ("hide 3S --convention 'a\nb.toml'", r"a\nb.toml: no such file"),
    ],
)
def test_a_usage_error_is_one_line(line, words):
    assert cheney(line).refused(words)


@pytest.mark.parametrize("line", ["3S KD --json 7C AH", "--json -- 3S KD 7C AH"])
def test_options_may_stand_among_the_cards(line):
    assert cheney(f"reveal {line}").lines[0]["hidden"] == "9S"


def test_typed_commands_load_neither_opencv_nor_numpy():
    script = (
        "import sys; from cheney.cli.main import main\n"
        "for line in ['hide 3S 9S AH 7C KD', 'fold', 'convention']:\n"
        "    assert main(line.split()) == 0\n"
        "assert not {'cv2', 'numpy', 'onnxruntime'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (ImportError("DLL load failed while importing cv2: gone."), "load cv2 (gone). On an N"),
        (ImportError("DLL load failed while importing onnxruntime_pybind11_state: x"), "C++"),
        (ImportError("DLL load failed while importing _rust: blocked"), "_rust (blocked). Please"),
        (ImportError("libGL.so.1: cannot open shared object file"), "install libgl1"),
        (MemoryError(), "Close other programs"),
    ],
)
def test_what_the_computer_lacks_is_one_line(error, remedy):
    with patch("cheney.cli.main.import_module", side_effect=error):
        assert cheney("read a.jpg").refused(remedy)


def test_redirected_text_is_utf8_on_windows(monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    with patch.object(sys, "stderr", redirected), patch.object(sys, "platform", "win32"):
        assert main(["Zoë♠"]) == 2
    assert "Zoë♠" in redirected.buffer.getvalue().decode("utf-8")


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*CHENEY, "convention"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_console_without_unicode(home):
    done = subprocess.run(
        [*CHENEY, "convention", "save", "zoë"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"zo\\xeb" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_ends_a_command_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*CHENEY, "fold", "--ask"], **pipes) as process:
        assert process.stderr.read(4) == b"Pair"
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()
