import json
import os

import pytest
from starlette.responses import PlainTextResponse

from cheney.web.keys import Key
from cheney.web.server import Server
from tests.app.web.clients import get, request


def test_a_key_opens_its_own_routes_and_nothing_else():
    with Server(port=0) as server:
        ann, bob = Key(), Key()
        server.get(
            "/ann/{step}", lambda asked: PlainTextResponse(asked.path_params["step"]), key=ann
        )
        server.get("/bob", lambda _: PlainTextResponse("bob"), key=bob)
        server.get("/private", lambda _: PlainTextResponse("secret"))
        assert server.url("/ann/2").endswith(f"?token={ann.token}")
        assert request(server.url("/ann/2"))[:2] == (200, "2")
        assert get(server, f"/ann/2?token={server.token}")[0] == 200
        for path in ("/bob", "/private", "/ann/x/picture", "/unpair", "/absent"):
            assert get(server, f"{path}?token={ann.token}")[0] == 403


def test_only_a_named_key_outlasts_a_restart(home):
    with Server(port=0) as first, Server(port=0) as second:
        assert first.token == second.token
    assert Key("control").token == Key("control").token != first.token
    assert Key().token != Key().token
    assert json.loads((home / "pairing/tokens.json").read_text())["version"] == 2
    if os.name != "nt":
        assert (home / "pairing").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ("{", "damaged"),
        ('{"version": 1, "tokens": {"pages": ""}}', "damaged"),
        ('{"version": 2, "tokens": {}, "passes": {"a": {"page": "/home"}}}', "damaged"),
        ('{"version": 3}', "newer cheney"),
    ],
)
def test_an_unusable_store_is_left_alone_and_the_show_goes_on(home, caplog, stored, words):
    path = home / "pairing/tokens.json"
    path.parent.mkdir()
    path.write_text(stored)
    assert len(Key("pages").token) >= 16
    assert words in caplog.text
    assert path.read_text() == stored
