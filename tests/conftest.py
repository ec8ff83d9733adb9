from pathlib import Path

import pytest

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
    """Other people's pictures, which lie beside the checkout and are no part of it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / name
    if not folder.is_dir():
        pytest.skip(f"there is no ../shared/{name}")
    return folder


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
