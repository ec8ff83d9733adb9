"""start.py and the launchers, with stand-ins for the systems that they meet."""

import ast
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import threading
import tomllib
from functools import partial
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from tests.starting import clone, copy_launchers


@pytest.fixture
def computer(monkeypatch):
    """A Mac that runs nothing, and notes what it would have handed over to."""
    computer = SimpleNamespace(chip="arm64", macos=14, pythons=[], installed=False, ran=None)

    def hand_over(command):
        computer.ran = command
        sys.exit(0)

    def run(python, *words):
        system = SimpleNamespace(
            platform="darwin",
            version_info=(3, python, 0),
            maxsize=2**63,
            stderr=sys.stderr,
            exit=sys.exit,
        )
        monkeypatch.setattr(start, "sys", system)
        with pytest.raises(SystemExit) as ended:
            start.main(list(words))
        return ended.value.code

    computer.run = run
    monkeypatch.setattr(start.platform, "machine", lambda: computer.chip)
    monkeypatch.setattr(start, "macos_version", lambda: computer.macos)
    monkeypatch.setattr(start.shutil, "which", lambda name: name in computer.pythons)
    monkeypatch.setattr(start, "succeeds", lambda *_: True)
    monkeypatch.setattr(start, "is_installed", lambda _: computer.installed)
    monkeypatch.setattr(start, "install_cheney", lambda _: None)
    monkeypatch.setattr(start, "hand_over", hand_over)
    return computer


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ([], ["start"]),
        (["--lan"], ["start", "--lan"]),
        (["--help"], ["--help"]),
        (["live", "--once"], ["live", "--once"]),
    ],
)
def test_no_command_means_the_home_page(computer, words, meant):
    assert computer.run(12, *words) == 0
    assert computer.ran[1:] == ["-m", "cheney", *meant]


@pytest.mark.parametrize(
    ("chip", "macos", "python", "advice"),
    [
        ("x86_64", 15, 14, "Install Python 3.13"),
        ("arm64", 13, 14, "Install Python 3.13"),
        ("arm64", 14, 15, "Install Python 3.14"),
        ("arm64", 14, 9, "Install Python 3.14"),
        ("arm64", 12, 12, "macOS 13 or newer"),
    ],
)
def test_where_there_are_no_wheels_it_says_what_to_do(
    computer, capsys, chip, macos, python, advice
):
    computer.chip, computer.macos = chip, macos
    assert computer.run(python) == 2
    said = capsys.readouterr().err
    assert advice in said
    assert said.count("\n") == 1


def test_an_old_python_can_parse_it_and_so_be_told_what_to_install():
    assert ast.parse((start.ROOT / "start.py").read_bytes(), feature_version=(3, 7)).body


def test_another_installed_python_is_used_if_this_one_will_not_do(computer):
    computer.chip, computer.pythons = "x86_64", ["python3.14", "python3.12"]
    assert computer.run(14, "live") == 0
    assert computer.ran == ["python3.12", str(start.ROOT / "start.py"), "live"]


def test_a_working_environment_is_used_whichever_python_starts_it(computer):
    computer.installed = True
    assert computer.run(15, "live") == 0
    assert computer.ran == [str(start.PYTHON), "-m", "cheney", "live"]


@pytest.mark.parametrize(
    ("chip", "macos", "lock"),
    [("arm64", 14, "standard"), ("arm64", 13, "older-macs"), ("x86_64", 15, "older-macs")],
)
def test_each_mac_gets_the_lock_that_has_wheels_for_it(computer, chip, macos, lock):
    computer.chip, computer.macos = chip, macos
    computer.run(13)
    assert start.lock_file() == f"locks/{lock}.txt"


@pytest.mark.parametrize("lock", sorted(start.ROOT.glob("locks/*")), ids=lambda path: path.name)
def test_a_lock_pins_every_dependency_to_one_version_in_its_range(lock):
    pins = [Requirement(line) for line in lock.read_text("utf-8").splitlines()[1:]]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert len(versions) == len(pins)
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        version = versions.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted}: run .ci/lock.py"


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """Loads start.py in a new folder. It makes real environments, but pip only notes its calls."""

    def add_pip(_, context):
        ask = "import sysconfig; print(sysconfig.get_path('purelib'), end='')"
        packages = subprocess.check_output([context.env_exec_cmd, "-c", ask], text=True)
        (tmp_path / packages / "pip.py").touch()

    def load(name="cheney"):
        copy_launchers(tmp_path / name)
        spec = importlib.util.spec_from_file_location("start", tmp_path / name / "start.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        module.steps = []
        module.step = lambda *words: module.steps.append(words)
        return module

    monkeypatch.setattr(start.Path, "home", lambda: tmp_path)
    monkeypatch.setattr(start.venv.EnvBuilder, "_setup_pip", add_pip)
    return load


def remove_python(launcher):
    launcher.PYTHON.unlink()
    launcher.PYTHON.symlink_to(launcher.ROOT / "uninstalled")


def break_python(launcher):
    launcher.PYTHON.unlink()
    launcher.PYTHON.write_bytes(b"a program for another system")
    launcher.PYTHON.chmod(0o755)


def replace_python(launcher):
    launcher.PYTHON.unlink()
    launcher.PYTHON.write_text("#!/bin/sh\necho cpython-399 riscv64\n")
    launcher.PYTHON.chmod(0o755)


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins are links and shell scripts")
@pytest.mark.parametrize("name", ["cheney", "Show 12:30"])
@pytest.mark.parametrize("change", [remove_python, break_python, replace_python])
def test_an_environment_whose_python_changed_or_went_is_made_anew(launcher, change, name):
    launcher = launcher(name)
    launcher.install_cheney("")
    assert launcher.is_installed("")
    (launcher.ENVIRONMENT / "old library").touch()
    change(launcher)
    assert not launcher.is_installed("")
    launcher.install_cheney("")
    assert launcher.is_installed("")
    assert not (launcher.ENVIRONMENT / "old library").exists()
    prefix = launcher.output_of(launcher.PYTHON, "-c", "import sys; print(sys.prefix, end='')")
    assert prefix == os.fsencode(launcher.ENVIRONMENT)


def test_a_new_lock_is_installed_over_the_old_and_what_the_user_added_is_kept(launcher):
    launcher = launcher()
    launcher.install_cheney("[test]")
    assert launcher.is_installed("")
    (launcher.ENVIRONMENT / "torch").touch()
    (launcher.ROOT / launcher.lock_file()).write_text("av==99\n")
    assert not launcher.is_installed("")
    launcher.steps.clear()
    launcher.install_cheney("")
    assert launcher.steps
    assert all(launcher.lock_file() in words for words in launcher.steps)
    assert (launcher.ENVIRONMENT / "torch").exists()
    assert not launcher.is_installed("[test]")


def test_a_second_double_click_waits_for_the_first_and_installs_nothing(launcher):
    launcher = launcher()
    second = threading.Thread(target=launcher.install_cheney, args=[""])
    waiting = threading.Event()
    launcher.time = SimpleNamespace(sleep=lambda _: waiting.set())

    def step(*words):
        launcher.steps.append(words)
        if not waiting.is_set():
            second.start()
            assert waiting.wait(60)

    launcher.step = step
    launcher.install_cheney("")
    second.join()
    assert len(launcher.steps) == len(set(launcher.steps))


def test_a_folder_that_is_not_whole_gets_one_line(tmp_path):
    script = clone(tmp_path)
    shutil.rmtree(tmp_path / "locks")
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "the whole of cheney's folder" in ran.stderr


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for pip is a shell script")
def test_ctrl_c_during_the_set_up_prints_no_traceback_and_is_not_taken_for_done(tmp_path):
    script = clone(tmp_path, installed=False, python="kill -INT $PPID")
    # A background job inherits SIGINT as ignored, which a terminal's program does not.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, preexec_fn=heed)
    assert ran.returncode == 130
    assert "Traceback" not in ran.stderr
    assert not list(tmp_path.glob(".venv/*.installed"))


@pytest.mark.skipif(os.name == "nt", reason="these are the other systems' launchers")
@pytest.mark.parametrize("launcher", ["Start on Mac.command", "Start on Linux.sh"])
def test_a_launcher_opens_the_home_page_from_any_folder(tmp_path, launcher):
    folder = tmp_path / "my tricks"
    clone(folder, python='echo "$@"')
    environment = os.environ | {"CHENEY_IN_TERMINAL": "1"}
    said = subprocess.check_output([folder / launcher], cwd="/", env=environment, text=True)
    assert said == "-m cheney start\n"
