"""Set up a checkout and run, test, lint or bundle it. Needs only Python 3.11 or newer.

python packaging/bootstrap.py run [FILE or COMMAND ...]
python packaging/bootstrap.py test [PYTEST OPTIONS]
python packaging/bootstrap.py lint
python packaging/bootstrap.py bundle
python packaging/bootstrap.py pictures
"""

import ctypes
import hashlib
import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "packaging" / "constraints.txt"
FONTS = {"Roboto-Regular.ttf": "fonts-roboto-unhinted", "DejaVuSerif.ttf": "fonts-dejavu-core"}
PROGRAMS = {
    "test": {"Xvfb": "xvfb", "xdotool": "xdotool", "gcc": "gcc libc6-dev"},
    "bundle": {"objdump": "binutils"},
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ANN Studio needs Python 3.11 or newer.")
    task, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    if task not in ("run", "test", "lint", "bundle", "pictures"):
        sys.exit(__doc__)
    install_system_packages(task)
    install_python_packages("" if task == "run" else task)
    if task == "run":
        return subprocess.call([PYTHON, "-m", "annstudio", *rest])
    if task == "test":
        return call("-m", "pytest", "--numprocesses", str(min(os.cpu_count() or 1, 4)), "--dist", "worksteal", *rest)
    if task == "pictures":
        return call("-m", "tests.pictures")
    if task == "bundle":
        return call("packaging/bundle.py")
    import_linter = PYTHON.with_name("lint-imports")
    checks = [call("-m", "ruff", "check"), call("-m", "ruff", "format", "--check"), call("-m", "mypy")]
    return max(*checks, subprocess.call([import_linter], cwd=ROOT))


def call(*arguments: str) -> int:
    return subprocess.call([PYTHON, *arguments], cwd=ROOT)


def install_system_packages(task: str) -> None:
    if sys.platform != "linux" or not shutil.which("apt-get") or not (missing := missing_packages(task)):
        return
    commands = [["apt-get", "update"], ["apt-get", "install", "--yes", "--no-install-recommends", *missing]]
    if os.geteuid() != 0:
        commands = [["sudo", *command] for command in commands]
        print(
            "ANN Studio needs some system packages:",
            " && ".join(map(shlex.join, commands)),
            sep="\n  ",
            file=sys.stderr,
        )
        if not (sys.stdin.isatty() and shutil.which("sudo") and input("Run that now? [y/N] ").lower().startswith("y")):
            print("Going on without them.", file=sys.stderr)
            return
    for command in commands:
        status = subprocess.call(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, stdout=sys.stderr)
    if status:
        sys.exit(f"Could not install {', '.join(missing)}.")


def missing_packages(task: str) -> list[str]:
    libraries = json.loads((ROOT / "resources" / "system_libraries.json").read_text("utf-8"))
    missing = [package for library, package in libraries.items() if not loads(library)]
    missing += [package for font, package in FONTS.items() if not any(Path("/usr/share/fonts").rglob(font))]
    for program, packages in PROGRAMS.get(task, {}).items():
        missing += [] if shutil.which(program) else packages.split()
    if importlib.util.find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_python_packages(extra: str) -> None:
    """Does nothing if it has been done for these pins, in this folder."""
    wanted = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing the pinned packages into {ENVIRONMENT}", file=sys.stderr)
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        str(PINS),
        "--editable",
        f".[{extra}]" if extra else ".",
    ]
    if subprocess.call([PYTHON, *install], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the pinned packages; its message is above.")
    stamp.write_text(wanted)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
