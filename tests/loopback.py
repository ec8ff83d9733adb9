"""A camera for tests: an MJPEG stream on loopback, whose picture a test can change."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from cheney.demo.scenes import scene


class LoopbackCamera:
    """Streams at `url` while it is entered. It starts on a bare table unless given a frame."""

    def __init__(self, frame=None, fps=10):
        self.frames_sent = 0
        self._pause = 1 / fps
        self._unplugged = threading.Event()
        self.show(scene([], (640, 360)) if frame is None else frame)
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with contextlib.suppress(OSError):
                    camera._stream(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"

    def show(self, frame):
        """Send this picture from now on."""
        self._jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()

    def unplug(self):
        """Drop every viewer, and turn new ones away."""
        self._unplugged.set()

    def plug_in(self):
        self._unplugged.clear()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.unplug()
        self._server.shutdown()
        self._server.server_close()

    def _stream(self, request):
        if self._unplugged.is_set():
            request.send_error(503)
            return
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        while not self._unplugged.is_set():
            jpeg = self._jpeg
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            request.wfile.write(head.encode() + jpeg + b"\r\n")
            self.frames_sent += 1
            self._unplugged.wait(self._pause)
