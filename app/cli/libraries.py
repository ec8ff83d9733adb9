"""What to tell the user when a compiled library will not load."""

import re

_LINUX_LIBRARY = re.compile(r"libGL\.so|libglib-2\.0|libgthread-2\.0")
_WINDOWS_FAILURE = re.compile(r"DLL load failed while importing (\w+): *([^\r\n]*)")
_WINDOWS_NEEDS = {
    "cv2": "On an N edition of Windows, install the Media Feature Pack.",
    "onnxruntime_pybind11_state": (
        "Install the latest Microsoft Visual C++ Redistributable (x64), from "
        "learn.microsoft.com/cpp/windows/latest-supported-vc-redist."
    ),
}
"""The modules that need a part of Windows that may be absent. The others bring all their DLLs."""
_REINSTALL = "check that no security program blocks it, and install cheney again."


def load_failure(error: ImportError) -> str | None:
    """One line with the cause and the remedy. None if the error is not about a compiled library."""
    if failure := _WINDOWS_FAILURE.search(str(error)):
        module, cause = failure[1], failure[2].strip(" .")
        need = _WINDOWS_NEEDS.get(module)
        remedy = f"{need} If that does not help, {_REINSTALL}" if need else f"Please {_REINSTALL}"
        return f"Windows could not load {module} ({cause}). {remedy}"
    if library := _LINUX_LIBRARY.search(str(error)):
        return (
            f"The system library {library[0]} is missing. "
            "On Debian or Ubuntu, run: sudo apt install libgl1 libglib2.0-0"
        )
    return None
