import tempfile

import pytest

from tests.app.home.hosting import hosted


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A home page's tab. No copy of a dropped file may outlast it."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with hosted() as tab:
        yield tab
    assert not list(tmp_path.glob("cheney-*"))
