import os

import pytest

from datasets.material import SETTING, material_folder
from tests.loopback import LoopbackCamera

pytest_plugins = ["tests.browser"]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A folder of its own for each test's settings and history."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CHENEY_HOME", str(folder))
    return folder


@pytest.fixture
def camera():
    with LoopbackCamera() as loopback:
        yield loopback


def material(name):
    """A part of other people's material. Once its folder is named, a missing part is a failure."""
    if not os.environ.get(SETTING):
        pytest.skip(f"{SETTING} does not name the folder with {name}")
    if not (path := material_folder() / name).exists():
        pytest.fail(f"{path} is not there: check {SETTING}")
    return path


@pytest.fixture(scope="session")
def photos():
    return material("photos")


@pytest.fixture(scope="session")
def art():
    return material("art")


@pytest.fixture(scope="session")
def recogniser():
    """The shipped weights."""
    from cheney.vision.recogniser import Recogniser

    return Recogniser()
