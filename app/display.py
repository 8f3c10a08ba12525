"""Whether a window can be shown. Qt would abort the process instead of saying."""

import ctypes
import os
import sys

_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _missing(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    answered = not xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return answered


def display_problem() -> str:
    """Empty if there is none."""
    if sys.platform != "linux":
        return ""
    x11 = not os.environ.get("WAYLAND_DISPLAY") and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb"
    if x11 and not os.environ.get("DISPLAY"):
        return "There is no display."
    if missing := _missing(
        {"libEGL.so.1": "libegl1", "libGL.so.1": "libgl1"} | (_X11_LIBRARIES if x11 else {})
    ):
        return (
            "The window needs system libraries. On Debian or "
            f"Ubuntu: sudo apt-get install {' '.join(missing)}"
        )
    return "The display does not answer." if x11 and not _x11_answers() else ""
