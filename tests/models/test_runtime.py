import runpy
import shutil

import pytest

from cheney.models import runtime
from cheney.models.runtime import SHIPPED, WeightsError, open_network


def test_the_weights_are_under_ten_megabytes():
    sizes = [path.stat().st_size for path in SHIPPED.glob("*.onnx")]
    assert len(sizes) == 3
    assert sum(sizes) < 10_000_000


def test_telemetry_is_turned_off_on_import(monkeypatch):
    calls = []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append("off"))
    runpy.run_path(runtime.__file__)
    assert calls == ["off"]


def test_altered_or_absent_weights_are_refused(tmp_path):
    shutil.copy(SHIPPED / "manifest.json", tmp_path)
    (tmp_path / "reader.onnx").write_bytes((SHIPPED / "reader.onnx").read_bytes()[:-1])
    with pytest.raises(WeightsError, match="does not match its manifest"):
        open_network("reader", tmp_path)
    with pytest.raises(WeightsError, match="is missing"):
        open_network("locator", tmp_path)
