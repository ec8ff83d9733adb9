"""A camera for tests: an MJPEG stream on loopback, whose picture a test can change."""

import base64
import contextlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from cheney.demo.scenes import scene


class LoopbackCamera:
    """Streams at `url` while it is entered. It starts on a bare table unless given a frame.

    Like a phone's camera app, it has a page of controls at `/` and a snapshot at `/shot.jpg`.
    """

    def __init__(self, frame=None, fps=10, certificate=None):
        self.frames_sent = 0
        self.password = None
        self.hung = False
        self.damage = lambda jpeg: jpeg
        self.part_head = "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n"
        self.skips_first_head = False
        self._pause = 1 / fps
        self._unplugged = threading.Event()
        self.show(scene([], (640, 360)) if frame is None else frame)
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with contextlib.suppress(OSError):
                    camera._answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}/video"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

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

    def _answer(self, request):
        path = request.path.partition("?")[0]
        given = base64.b64decode(request.headers.get("Authorization", "")[6:]).decode()
        if self._unplugged.is_set():
            request.send_error(503)
        elif self.password and given.partition(":")[2] != self.password:
            self._send(request, 401, {"WWW-Authenticate": 'Basic realm="camera"'})
        elif path == "/":
            self._send(request, 200, {"Content-Type": "text/html"}, b"<!doctype html><p>Camera")
        elif path == "/shot.jpg":
            self._send(request, 200, {"Content-Type": "image/jpeg"}, self.damage(self._jpeg))
        elif path == "/video":
            self._stream(request)
        else:
            request.send_error(404)

    def _send(self, request, status, headers, body=b""):
        request.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            request.send_header(*header)
        request.end_headers()
        request.wfile.write(body)

    def _stream(self, request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        headless = self.skips_first_head
        while not self._unplugged.is_set():
            jpeg = self.damage(self._jpeg)
            head, headless = "" if headless else self.part_head.format(len(jpeg)), False
            if not self.hung:
                request.wfile.write(head.encode() + jpeg + b"\r\n")
                self.frames_sent += 1
            self._unplugged.wait(self._pause)
