"""The system libraries that Qt needs on Linux. Without one, Qt aborts the process, so check first.

``python -m explorer.system [--headless]`` installs the missing ones, or names them.
``--headless`` is for the tests, which need no display but do need a Chinese font.
"""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from algorithms.core.i18n import _
from algorithms.core.punctuation import sentences, series

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libzstd.so.1": "libzstd1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
"""Each library with the Debian and Ubuntu package that holds it."""
_FONT = "fonts-wqy-microhei"


class Unready(RuntimeError):
    """This machine cannot show a window. The message says what is missing."""


def _platform() -> str:
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return (os.environ.get("QT_QPA_PLATFORM") or default).split(";")[0]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries(platform: str) -> dict[str, str]:
    needed = _ALWAYS | {"xcb": _X11, "wayland": _WAYLAND}.get(platform, {})
    if sys.platform != "linux":
        needed = {}
    return {library: package for library, package in needed.items() if not _loads(library)}


def install_commands(missing: dict[str, str]) -> list[list[str]]:
    """To be run as root. Empty if the package manager is not a known one."""
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", *missing.values()]]
    manager = next(filter(shutil.which, ("dnf", "zypper")), None)
    return (
        [[manager, "install", "-y", *(f"{name}()(64bit)" for name in missing)]] if manager else []
    )


def _advice(missing: dict[str, str]) -> str:
    text = _("Qt needs these system libraries: {libraries}.").format(libraries=series(missing))
    commands = " && ".join(shlex.join(["sudo", *command]) for command in install_commands(missing))
    return (
        sentences([text, _("Install them with: {command}").format(command=commands)])
        if commands
        else text
    )


def require_display() -> None:
    if missing := missing_libraries(_platform()):
        raise Unready(_advice(missing))
    if sys.platform == "linux" and _platform() == "xcb" and not os.environ.get("DISPLAY"):
        raise Unready(_("There is no display to open a window on: DISPLAY is not set."))


def provide(platform: str) -> int:
    """Install what is missing, asking first unless this is root with nobody to ask."""
    missing = missing_libraries(platform)
    if not missing:
        return 0
    print(_advice(missing), file=sys.stderr)
    _offer(install_commands(missing))
    return 1 if missing_libraries(platform) else 0


def provide_chinese_font() -> None:
    """For the tests. Fedora's and SUSE's font packages go by other names."""
    folders = (Path("/usr/share/fonts"), Path.home() / ".local/share/fonts")
    files = (file.name.lower() for folder in folders for file in folder.rglob("*"))
    if shutil.which("apt-get") and not any("cjk" in name or "wqy" in name for name in files):
        print(_("The tests need a Chinese font: {package}.").format(package=_FONT), file=sys.stderr)
        _offer(install_commands({"font": _FONT}))


def _offer(commands: list[list[str]]) -> None:
    root = os.geteuid() == 0
    agreed = bool(commands) and (root or bool(shutil.which("sudo")))
    if agreed and sys.stdin.isatty():
        agreed = input(_("Install them now? [y/N] ")).strip().lower() in ("y", "yes")
    elif not root:
        agreed = False
    for command in commands if agreed else []:
        subprocess.run(command if root else ["sudo", *command], check=False)


if __name__ == "__main__":
    if "--headless" in sys.argv:
        provide_chinese_font()
    raise SystemExit(provide("offscreen" if "--headless" in sys.argv else _platform()))
