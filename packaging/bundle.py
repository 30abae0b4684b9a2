"""Build dist/annstudio, which runs with no Python installed. Run it through `bootstrap.py bundle`."""

import ast
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ROOT = Path(__file__).resolve().parent.parent
BUILD, BUNDLE = ROOT / "build", ROOT / "dist" / "annstudio"
LOGO = ROOT / "resources" / "icons" / "annstudio.svg"
NOTICE_WORDS = ("licen", "copying", "notice")
QT_NOTICE = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3.
They are separate shared libraries in this folder, which you may replace. The Qt Company publishes their source."""


def draw_icons() -> None:
    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(LOGO)).render(painter)
    BUILD.mkdir(exist_ok=True)
    for suffix in ("png", "ico", "icns"):
        image.save(str(BUILD / f"annstudio.{suffix}"))


def bundled(table: str) -> list[tuple[str, str, str]]:
    """Name, origin and kind of each file, from the tables of contents that PyInstaller leaves."""
    return ast.literal_eval((BUILD / "annstudio" / f"{table}-00.toc").read_text("utf-8"))[-1]


def python_notices() -> dict[str, str]:
    providers = metadata.packages_distributions()
    packages = {name.split(".")[0] for name, _, _ in bundled("PYZ")} | {
        Path(n).parts[0] for n, _, _ in bundled("COLLECT")
    }
    notices = {}
    for name in sorted({name for package in packages for name in providers.get(package, [])} - {"annstudio"}):
        distribution = metadata.distribution(name)
        files = [file for file in distribution.files or [] if any(word in str(file).lower() for word in NOTICE_WORDS)]
        texts = [file.locate().read_text("utf-8", "replace") for file in files if file.suffix not in (".py", ".pyc")]
        terms = distribution.metadata.get("License-Expression") or distribution.metadata.get("License") or ""
        notices[f"{name} {distribution.version}"] = "\n\n".join([terms, *texts])
    for licence in (Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", Path(sys.base_prefix) / "LICENSE.txt"):
        if licence.exists():
            notices[f"Python {sys.version.split()[0]}"] = licence.read_text("utf-8")
    return notices


def system_notices() -> dict[str, str]:
    """For the libraries that were taken from a Debian-like system, with the licence texts that they refer to."""
    libraries = [Path(origin).name for _, origin, _ in bundled("COLLECT") if origin.startswith(("/usr/lib", "/lib"))]
    if not libraries or not shutil.which("dpkg-query"):
        return {}
    found = subprocess.run(
        ["dpkg-query", "--search", *(f"*/{name}" for name in libraries)], capture_output=True, text=True
    )
    files = {
        name: Path("/usr/share/doc", name, "copyright") for name in {x.split(":")[0] for x in found.stdout.splitlines()}
    }
    files |= {
        name: Path("/usr/share/common-licenses", name)
        for name in ("LGPL-3", "GPL-3", "LGPL-2.1", "GPL-2", "Apache-2.0")
    }
    return {name: file.read_text("utf-8", "replace") for name, file in sorted(files.items()) if file.exists()}


def main() -> None:
    draw_icons()
    spec = ROOT / "packaging" / "annstudio.spec"
    places = ["--workpath", str(BUILD), "--distpath", str(BUNDLE.parent)]
    PyInstaller.__main__.run([str(spec), "--noconfirm", "--log-level", "WARN", *places])
    notices = {"Qt": QT_NOTICE} | python_notices() | system_notices()
    text = "\n\n".join(f"{'=' * 79}\n{name}\n{'=' * 79}\n{notice}" for name, notice in notices.items())
    (BUNDLE / "THIRD-PARTY-NOTICES.txt").write_text(text, "utf-8")
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "linux", BUNDLE, dirs_exist_ok=True)
        shutil.copy(LOGO, BUNDLE)
    print(f"Built {BUNDLE}")


if __name__ == "__main__":
    main()
