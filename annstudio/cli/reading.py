"""Read the files that a command names, with progress and notes on standard error."""

from pathlib import Path

import numpy as np

from annstudio.cli.output import note, progress
from annstudio.files.opening import load_model
from annstudio.files.tables.matching import match_origin
from annstudio.files.tables.options import ReadOptions
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.read import naming
from annstudio.model.errors import StudioError
from annstudio.model.project import Project
from annstudio.model.table import Table


def open_model(path: Path) -> Project:
    with progress(f"Opening {path.name}") as report:
        return load_model(path, report)


def read_rows(path: Path, like: Project, options: ReadOptions, *, need_targets: bool = False) -> Table:
    """A data file in the columns of a project."""
    with naming(path), progress(f"Reading {path.name}") as report:
        table, notes = match_origin(Origin.of_file(path), like, options, report)
        for column in table.targets if need_targets else ():
            if np.isnan(column.values).all():
                raise StudioError(f"It has no column '{column.name}', or no value in it, and that is a target.")
    for text in notes:
        note(text)
    return table
