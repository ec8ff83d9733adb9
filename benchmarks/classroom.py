"""How a class holds: `python -m benchmarks.classroom [PUPILS] [ROUNDS]`.

Starts `cheney rehearse` in a scratch home, with the teacher's board open. One pupil plays alone,
and then the whole class at once, all over https on loopback. A pupil answers after about a second,
far faster than people do. The wait is from sending an answer to having its grade, which is then on
the disk.
"""

import json
import os
import ssl
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median, quantiles
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from benchmarks.channel_client import ChannelClient
from cheney.tricks.five_card.variants import CLASSIC
from cheney.tricks.notation import parse_cards, spell
from cheney.web.certificate import kept_certificate

_PATIENCE_SECONDS = 60


def dial(page: str, path: str, token: str) -> ChannelClient:
    """Open a line over loopback to the port that serves `page`."""
    parts = urlsplit(page)
    trust = kept_certificate() if parts.scheme == "https" else None
    return ChannelClient(f"{parts.scheme}://127.0.0.1:{parts.port}{path}?token={token}", trust)


def join(code: str, name: str) -> str:
    """Join by the class's https address, and return the pass."""
    parts = urlsplit(code)
    address = f"https://127.0.0.1:{parts.port}/class/join?{parts.query}&name={quote(name)}"
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=kept_certificate()))
    opener = build_opener(ProxyHandler({}), trusting)
    with opener.open(Request(address, method="POST"), timeout=_PATIENCE_SECONDS) as answer:
        return str(json.load(answer)["pass"])


def _until(line: ChannelClient, field: str, **command: object) -> dict[str, Any]:
    line.send(json.dumps(command))
    while True:
        message = json.loads(line.recv(_PATIENCE_SECONDS))
        if "error" in message:
            raise RuntimeError(message["error"])
        if found := message.get("state", {}).get(field):
            return dict(found)


def play(line: ChannelClient, right: bool = True, thinking: float = 0) -> float:
    """Play one round as assistant, and return the seconds that its grade took to come."""
    question = _until(line, "question", do="deal")
    base, a, b, c = CLASSIC.hide(parse_cards(question["cards"])).row
    time.sleep(thinking)
    began = time.perf_counter()
    row = spell([base, a, b, c] if right else [base, b, a, c])
    _until(line, "grade", do="answer", question=question["id"], text=row)
    return time.perf_counter() - began


def _waits(code: str, names: list[str], rounds: int) -> list[float]:
    def pupil(name: str) -> list[float]:
        random = Random(name)
        with dial(code, "/pupil/line", join(code, name)) as line:
            return [play(line, thinking=random.uniform(0.5, 1.5)) for _ in range(rounds)]

    with ThreadPoolExecutor(len(names)) as pool:
        return [wait for waits in pool.map(pupil, names) for wait in waits]


def main() -> None:
    pupils = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    command = [sys.executable, "-m", "cheney"]
    options = ["--lan", "--no-camera", "--no-browser", "--json", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHENEY_HOME"] = folder
        with subprocess.Popen([*command, "rehearse", *options], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                first = json.loads(server.stdout.readline())
                code, token = first["class"], first["rehearsal"].split("token=")[1]
                with dial(first["rehearsal"], "/rehearse/board", token):
                    alone = _waits(code, ["Alone"], rounds)
                    together = _waits(code, [f"Pupil {n}" for n in range(pupils)], rounds)
            finally:
                server.terminate()
        listed = subprocess.check_output([*command, "learners", "--json"]).splitlines()
    for name, waits in (("1 pupil", alone), (f"{pupils} pupils", together)):
        print(
            f"{name:<11} median wait {1000 * median(waits):5.1f} ms "
            f"({median(waits) / median(alone):.1f}× alone), "
            f"95% within {1000 * quantiles(waits, n=20, method='inclusive')[-1]:.0f} ms"
        )
    stored = sum(json.loads(line)["correct"] for line in listed)
    print(f"{stored} of {len(alone) + len(together)} right answers were stored")


if __name__ == "__main__":
    main()
