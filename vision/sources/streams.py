"""Cameras that stream over a network, at addresses as phone apps show them."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from cheney.vision.sources.addresses import has_scheme, is_local, public_name, to_url
from cheney.vision.sources.shots import Shot, SourceError

if TYPE_CHECKING:
    from cheney.vision.sources.ffmpeg.decoding import Decoder

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "tcp", "udp")
_USUAL_PATHS = ("/video", "/live", "/stream", "/video.mjpg", "/?action=stream")
"""Where camera apps serve their video, when the address that they show is a page of controls."""
_SNAPSHOT_SECONDS = 1 / 15


class Stream:
    """A camera at an address: MJPEG, RTSP and their kin, or a snapshot that is asked for again."""

    recorded = False

    def __init__(self, address: str) -> None:
        self.name = public_name(address)
        url = to_url(address)
        scheme, _, rest = url.partition("://")
        if not address.strip().isprintable():
            raise SourceError(
                f"{self.name!r} is no camera's address. Give an http:// or rtsp:// URL."
            )
        if scheme not in _SCHEMES:
            raise SourceError(
                f"cheney cannot open {scheme}:// streams. Set the camera to MJPEG or RTSP, and "
                "give its http:// or rtsp:// URL."
            )
        self._urls = [url]
        if scheme.startswith("http") and "/" not in rest.rstrip("/") and "?" not in rest:
            self._urls += [url.rstrip("/") + path for path in _USUAL_PATHS]
        if not has_scheme(address):
            self._urls.append(f"rtsp://{rest}")
        self._decoder: Decoder | None = self._open()
        self._began = time.monotonic()

    def shots(self) -> Iterator[Shot]:
        from cheney.vision.sources.ffmpeg.decoding import DecodingError, Failing

        count, cause = 1, "is lost"
        while count == 1:  # an address that gives one picture is a snapshot
            asked, count = time.monotonic(), 0
            try:
                decoder, self._decoder = self._decoder or self._open(), None
                with closing(decoder):
                    for frame, _ in decoder.frames():
                        count += 1
                        yield Shot(frame, time.monotonic() - self._began)
            except DecodingError as error:
                cause = "arrives damaged" if error.failing is Failing.DAMAGED else cause
            except SourceError:
                break
            time.sleep(max(0, asked + _SNAPSHOT_SECONDS - time.monotonic()))
        raise SourceError(
            f"The picture from {self.name} {cause}. Check the camera's app and the network: "
            "it will reconnect by itself."
        )

    def _open(self) -> "Decoder":
        """Open the first of the URLs that gives video, and keep to that one from then on."""
        from cheney.vision.sources.ffmpeg.decoding import Decoder, DecodingError, Failing

        failings = []
        for url in self._urls:
            try:
                decoder = Decoder.of_address(url, proxied=not is_local(url))
            except DecodingError as error:
                failings.append(error.failing)
                if error.failing in (Failing.UNREACHABLE, Failing.FORBIDDEN):
                    break
            else:
                self._urls = [url]
                return decoder
        scheme, _, place = self.name.partition("://")
        if failings[-1] is Failing.FORBIDDEN:
            example = f"{scheme}://NAME:PASSWORD@{place}"
            advice = f"It wants the right name and password: give {example}"
        elif failings[0] is Failing.UNREACHABLE:
            advice = "Check the address, that the camera is streaming, and that both share a Wi-Fi."
        else:
            example = f"http://{place.partition('/')[0]}{_USUAL_PATHS[0]}"
            advice = (
                "Check that the camera is streaming, and give the address that its app lists "
                f"for MJPEG or RTSP, such as {example}"
            )
        raise SourceError(f"{self.name} sends no video. {advice}")
