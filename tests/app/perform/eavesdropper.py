"""A spectator with the browser's developer tools open."""

import json
import re
from importlib.resources import files

from cheney.tricks.notation import parse_cards
from tests.app.perform.playing import HAND

SHIPPED = {"static": files("cheney.web") / "static", "pages": files("cheney.perform") / "pages"}


class Eavesdropper:
    """Keeps everything that a page receives."""

    def __init__(self):
        self.responses, self.messages = [], []

    def __call__(self, page):
        page.on("response", lambda response: self.responses.append(response))
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.on(
            "Network.eventSourceMessageReceived", lambda event: self.messages.append(event["data"])
        )

    def assert_nothing_secret(self, page, performer, cards=HAND, table=False, board=False):
        """Gives the scenes that were heard. With `table`, a locked row may have its picture.

        With `board`, the folding trick may show where its backs lie, in numbers alone.
        """
        token = performer.split("token=")[1]
        texts = [page.url, page.content(), page.evaluate("document.referrer + document.cookie")]
        for response in self.responses:
            texts += [response.url, json.dumps(response.headers)]
            folder, _, name = response.url.split("/", 3)[3].partition("/")
            if folder in SHIPPED:
                assert response.body() == (SHIPPED[folder] / name).read_bytes()
            elif folder == "audience" and response.status in (200, 204):
                assert name.partition("?")[0] == "line"
                assert response.status == 204 or "event-stream" in response.headers["content-type"]
            else:
                assert response.headers["content-type"].startswith("text/html")
                texts.append(response.text())
        names = [name for card in parse_cards(cards) for name in (rf"\b{card}\b", card.words)]
        heard = re.sub(r"data:image/webp;base64,[\w+/=]+", "", "\n".join(texts + self.messages))
        assert not re.search("|".join([re.escape(token), *names]), heard)
        assert self.messages
        states = [json.loads(message).get("state") for message in self.messages]
        for state in filter(None, states):
            pictured = {"table"} if table and state["scene"] == "locked" else set()
            if board and (folded := state.pop("board", None)):
                assert folded.keys() == {"caption", "cards"}
                assert {type(value) for card in folded["cards"] for value in card} == {int}
            assert state.keys() - pictured == {"scene", "aloud", "lines"}
        return [state["scene"] for state in states if state]
