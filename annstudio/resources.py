"""Where the shipped data lives."""

from pathlib import Path


def resource_path(*parts: str) -> Path:
    package = Path(__file__).parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)
