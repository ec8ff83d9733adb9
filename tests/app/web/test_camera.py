"""The routes of a browser's camera."""

from datetime import timedelta
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from cryptography import x509

from cheney.vision.sources import browser
from cheney.vision.sources.browser import BrowserCamera
from cheney.vision.sources.shots import SourceError
from cheney.web import server as serving
from cheney.web.camera import receiving
from cheney.web.certificate import kept_certificate
from cheney.web.server import Server
from tests.app.web.clients import get, request


def picture(shade=128, size=(96, 128), kind=".jpg"):
    return cv2.imencode(kind, np.full((*size, 3), shade, np.uint8))[1].tobytes()


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setattr(serving, "lan_addresses", list)
    camera = BrowserCamera()
    with Server(port=0) as server, receiving(server, camera, phones=True) as url:

        def send(body, query="sender=a", **headers):
            address = url.replace("?", f"/frame?{query}&")
            return request(address, body, trust=kept_certificate(), **headers)[:2]

        yield SimpleNamespace(server=server, camera=camera, url=url, send=send)


def test_the_phones_page_is_https_on_a_port_with_nothing_else(served):
    trust, (site, token) = kept_certificate(), served.url.split("/camera")
    assert site.startswith("https://")
    assert not site.endswith(f":{served.server.port}")
    assert request(served.url, trust=trust)[0] == 200
    assert request(f"{site}/camera", trust=trust)[0] == 403
    for path in ("/camera/picture", "/facts", "/phones/camera", "/unpair", "/performer"):
        assert request(f"{site}{path}{token}", trust=trust)[0] in (404, 503)
        assert get(served.server, f"{path}{token}")[0] == 403


def test_the_laptops_browser_cannot_send_under_a_phones_calibration(served):
    address = served.server.url("/camera/frame") + "&sender=a&claim"
    assert (request(address, picture())[0], served.camera.sending) == (404, False)


def test_only_the_newest_frame_is_given(served):
    with pytest.raises(SourceError, match="Waiting for the camera's page"):
        next(served.camera.shots())
    shots = served.camera.shots()
    served.send(picture(10))
    served.camera.take("a", picture(20))
    assert next(shots).frame[0, 0, 0] == 20
    for shade in (30, 40):
        assert served.send(picture(shade))[0] == 204
    assert next(shots).frame[0, 0, 0] == 40
    with pytest.raises(SourceError, match="stopped sending"):
        next(shots)
    with pytest.raises(SourceError, match="stopped sending"):
        next(served.camera.shots())


def test_a_frozen_camera_is_lost_at_once_and_only_on_its_own_pages_word(served, monkeypatch):
    monkeypatch.setattr(browser, "_TIMEOUT_SECONDS", 600)
    served.send(picture(10))
    shots = served.camera.shots()
    served.send(None, "sender=b&frozen")
    assert next(shots).frame[0, 0, 0] == 10
    served.send(None, "sender=a&frozen")
    assert not served.camera.sending
    with pytest.raises(SourceError, match="has frozen"):
        next(shots)
    served.send(picture(20))
    assert next(served.camera.shots()).frame[0, 0, 0] == 20


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "must be a JPEG"),
        (b"<html>", "must be a JPEG"),
        (picture(kind=".png"), "must be a JPEG"),
        (picture()[:100], "must be a JPEG"),
        (picture(size=(1, 1)), "64 to 4096"),
        (picture(size=(64, 5000)), "64 to 4096"),
    ],
    ids=range(6),
)
def test_what_is_not_a_frame_is_refused(served, body, words):
    status, said = served.send(body)
    assert (status, words in said, served.camera.sending) == (400, True, False)


def test_a_frame_past_the_size_is_refused_before_it_is_read(served):
    assert served.send(b"", **{"Content-Length": "4000001"}) == (
        413,
        "A frame may have 4 MB at most.",
    )


def test_frames_past_the_rate_are_refused(served, monkeypatch):
    now = served.camera._began
    monkeypatch.setattr(browser, "time", SimpleNamespace(monotonic=lambda: now))
    for _ in range(browser.MOST_FRAMES_A_SECOND):
        served.camera.expect("a", claim=False)
    assert served.send(picture())[0] == 429
    now += 1.5
    assert served.send(picture())[0] == 204


def test_two_pages_are_never_mixed(served):
    assert served.send(picture(), "sender=a")[0] == 204
    assert served.send(picture(), "sender=b")[0] == 409
    assert served.send(picture(), "sender=b&claim")[0] == 204
    assert served.send(picture(), "sender=a")[0] == 409


def test_unpairing_cuts_the_camera_off_too(served):
    request(served.server.url("/unpair"), b"")
    assert served.send(picture())[0] == 403


def test_the_certificate_is_made_once_and_suits_apples_rules():
    path = kept_certificate()
    made = path.read_bytes()
    assert kept_certificate().read_bytes() == made
    certificate = x509.load_pem_x509_certificate(made)
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(825)
    uses = certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(uses) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    path.write_bytes(made[:200])
    assert x509.load_pem_x509_certificate(kept_certificate().read_bytes()) != certificate
