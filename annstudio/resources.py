"""Where the shipped data and the manual live: inside the package once installed, beside it in a checkout."""

from pathlib import Path


def resource_path(*parts: str) -> Path:
    return shipped_folder("resources").joinpath(*parts)


def shipped_folder(name: str) -> Path:
    package = Path(__file__).parent
    installed = package / f"_{name}"
    return installed if installed.is_dir() else package.parent / name
