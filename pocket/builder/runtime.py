"""The parts of the locked packages that the site serves."""

import gzip
import json
import re

from pocket.builder.packages import NUMPY, ONNXRUNTIME, OPENCV, PACKAGES, PYODIDE, Files, unpacked
from pocket.builder.requantise import vectorised

UNUSED_NUMPY = ("distutils", "f2py", "fft", "polynomial", "random", "testing")
"""Subpackages that numpy loads only on demand, and that are left out."""

_PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",  # not every host knows that .mjs is JavaScript
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
_ORT = "dist/ort-wasm-simd-threaded"
_ESCAPES = {"n": "\n", "r": "\r", "'": "'", "\\": "\\"}


def runtime_files() -> Files:
    """Python, numpy, OpenCV and onnxruntime, with their licences."""
    pyodide = unpacked(PYODIDE, _PYODIDE_FILES.__contains__)
    numpy = unpacked(NUMPY, lambda name: _is_needed(name) or name.endswith("licenses/LICENSE.txt"))
    opencv = unpacked(OPENCV, ("lib/opencv_js.js", "LICENSE").__contains__)
    ort = unpacked(ONNXRUNTIME, (f"{_ORT}.mjs", f"{_ORT}.wasm").__contains__)
    credits = "".join(f"{package.wanted}: {package.licence}\n" for package in PACKAGES)
    licences = [numpy.pop(name) for name in list(numpy) if not _is_needed(name)]
    return {
        **{_PYODIDE_FILES[name]: content for name, content in pyodide.items()},
        "numpy.bin": packed(numpy),
        **_split_opencv(opencv["lib/opencv_js.js"].decode()),
        # A shared memory reserves its maximum at once, and 4 GB is a lot to ask of a phone.
        "ort.js": ort[f"{_ORT}.mjs"].replace(b"maximum:65536", b"maximum:8192"),
        "ort.wasm": vectorised(ort[f"{_ORT}.wasm"]),
        "licences.txt": b"\n\n".join([credits.encode(), opencv["LICENSE"], *licences]),
    }


def packed(files: Files) -> bytes:
    """Gzipped: a line of JSON with each path and size, then the contents. worker.js unpacks it."""
    names = sorted(files)
    index = json.dumps([[name, len(files[name])] for name in names]).encode()
    return gzip.compress(b"".join([index, b"\n", *(files[name] for name in names)]), 6, mtime=0)


def _is_needed(name: str) -> bool:
    package, inner, *_ = name.split("/")
    is_code = package == "numpy" and name.endswith((".py", ".so"))
    return is_code and inner not in UNUSED_NUMPY and not re.search(r"[/_]tests[/.]", name)


def _split_opencv(script: str) -> Files:
    """Take the WebAssembly out of the script, where it is a string that costs time and memory."""
    head, _, rest = script.partition("binaryDecode('")
    literal, end, tail = rest.partition("')}function getBinarySync")
    binary = re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], literal).encode("latin-1")
    return {"opencv.js": f"{head}binaryDecode('{end}{tail}".encode(), "opencv.wasm": binary}
