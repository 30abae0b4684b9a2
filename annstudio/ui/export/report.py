"""The report for the command line, which has no window."""

from pathlib import Path

from annstudio.model.project import Project
from annstudio.ui.export.pictures import start_drawing


def save_report(project: Project, path: Path) -> None:
    """As HTML or PDF, by the suffix."""
    start_drawing()
    from annstudio.ui.export.contents import Subject
    from annstudio.ui.export.writing import write_report

    write_report(Subject(project, project.table.name or path.stem), path)
