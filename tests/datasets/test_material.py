"""One setting names the material's folder."""

import pytest

from tests.conftest import material


def test_missing_material_skips_a_test_until_its_folder_is_named_and_then_fails_it(
    tmp_path, monkeypatch
):
    outcomes = pytest.skip.Exception, pytest.fail.Exception
    for folder, expected in zip(("", str(tmp_path)), outcomes, strict=True):
        monkeypatch.setenv("CHENEY_MATERIAL", folder)
        with pytest.raises(outcomes) as raised:
            material("photos")
        assert raised.type is expected
    (tmp_path / "photos").mkdir()
    assert material("photos") == tmp_path / "photos"
