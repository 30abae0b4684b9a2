"""The commands that bring rows in and save them again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from annstudio.datasets.starter import starter_project
from annstudio.defaults.configure import propose
from annstudio.defaults.dataset_defaults import in_place_of
from annstudio.files.atomic import atomic_write
from annstudio.files.naming import naming
from annstudio.files.tables.formats import file_patterns
from annstudio.files.tables.matching import attach_test_rows, read_like
from annstudio.files.tables.options import DETECT, ChoiceError, Reading, ReadOptions
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.write import table_pieces
from annstudio.files.weights.json_file import with_table
from annstudio.model.data.table import Split, Table
from annstudio.model.edits.columns import set_scaling, use_table
from annstudio.model.edits.training import restart
from annstudio.model.exercise import Lock
from annstudio.model.progress import Progress
from annstudio.model.project import Project
from annstudio.model.words import counted
from annstudio.ui.core.studio import Offer, Studio
from annstudio.ui.importing.dialog import ImportDialog
from annstudio.ui.importing.preview import Preview, preview_of
from annstudio.ui.project_files.saving import when_safe
from annstudio.ui.widgets.file_dialogs import ask_open_path, ask_save_path

JOB = "import"
_FILTER = f"Data ({file_patterns()})"


def choose_and_import(studio: Studio) -> None:
    if path := ask_open_path(studio, "Import data", _FILTER):
        import_file(studio, path)


def import_clipboard(studio: Studio) -> None:
    clipboard = QApplication.clipboard()
    content = clipboard.mimeData()
    if content is not None and (files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
        import_file(studio, Path(files[0]))
    elif (text := clipboard.text()).strip():
        import_text(studio, text)
    else:
        studio.notify("The clipboard holds no text. Copy some cells in a spreadsheet first.", is_problem=True)


def import_file(studio: Studio, path: Path) -> None:
    def fetch() -> Origin:
        with naming(path):
            return Origin.of_file(path)

    _preview(studio, fetch, path.name)


def import_text(studio: Studio, text: str) -> None:
    _preview(studio, partial(Origin.of_text, text), "the pasted text")


def attach_test_file(studio: Studio) -> None:
    if path := ask_open_path(studio, "Attach a test file", _FILTER):
        _attach(studio, path, DETECT)


def save_csv(studio: Studio) -> None:
    table = studio.project.table
    # Not the table's own name, which would invite saving over the file that it came from.
    if not (path := ask_save_path(studio, "Save the data", f"{table.name} data", {".csv": "CSV", ".tsv": "TSV"})):
        return

    def write(on_progress: Progress) -> None:
        texts = [text for column in table.columns for text in (column.name, *column.levels)]
        with atomic_write(path) as stream:
            # Excel needs the byte-order mark to show accents, but some programs trip over it.
            stream.write(b"" if all(map(str.isascii, texts)) else "\ufeff".encode())
            for piece in table_pieces(table, "\t" if path.suffix.lower() == ".tsv" else ",", on_progress):
                stream.write(piece.encode(errors="replace"))

    saved = f"Saved {counted(table.row_count, 'row')} to {path.name}."
    studio.jobs.start(f"save {path}", write, lambda _: studio.say(saved), label=f"Saving {path.name}")


class Previews(QObject):
    opening = Signal()
    """Another file's preview is about to open, so an earlier one must go."""


def _preview(studio: Studio, fetch: Callable[[], Origin], what: str) -> None:
    def work(on_progress: Progress) -> tuple[Origin, Preview]:
        origin = fetch()
        return origin, preview_of(origin, DETECT, on_progress, quick=True)

    def show(result: tuple[Origin, Preview]) -> None:
        studio.shared(Previews).opening.emit()
        dialog = ImportDialog(studio, *result, partial(_import, studio))
        studio.shared(Previews).opening.connect(dialog.reject)
        dialog.open()

    def in_new_project() -> None:
        studio.open(starter_project())
        _preview(studio, fetch, what)

    exercise = studio.project.exercise
    if exercise and not exercise.lesson and Lock.ROWS in exercise.locks:
        elsewhere = Offer("Import into a new project", partial(when_safe, studio, in_new_project))
        studio.notify(f"This exercise has locked the table, so {what} cannot replace it.", elsewhere, is_problem=True)
    else:
        studio.jobs.start(JOB, work, show, label=f"Reading {what}")


def _import(studio: Studio, reading: Reading, keep_network: bool) -> None:
    table, seed = reading.table, studio.project.settings.seed

    def take(proposed: Project) -> None:
        studio.pause()
        change = _keeping_network if keep_network else in_place_of
        if studio.edit("Import data", lambda project: change(proposed, _out_of_any_lesson(project))):
            studio.select(units=(), links=(), rows=())
            held = len(studio.project.table.rows(Split.VALIDATION))
            split = f", with {held:,} held back for validation" if held else ""
            studio.say(f"Imported {counted(table.row_count, 'row')} of {table.name}{split}. Press Play to train.")

    studio.jobs.start(JOB, lambda on_progress: propose(table, seed), take, label=f"Preparing {table.name}")


def _out_of_any_lesson(project: Project) -> Project:
    """A lesson makes no sense on other rows."""
    return replace(project, exercise=None) if project.exercise and project.exercise.lesson else project


def _keeping_network(proposed: Project, project: Project) -> Project:
    """On the same columns the encoding stays too, so that the weights keep their meaning."""
    if _used_columns(project.table) == _used_columns(proposed.table):
        return restart(with_table(project, proposed.table), project.weights)
    return set_scaling(use_table(project, proposed.table), proposed.encoding.scaling)


def _used_columns(table: Table) -> set[tuple[object, ...]]:
    inputs = {(column.name, column.kind) for column in table.inputs}
    return {*inputs, *((column.name, column.kind, frozenset(column.levels)) for column in table.targets)}


def _attach(studio: Studio, path: Path, options: ReadOptions) -> None:
    def take(result: tuple[Table, tuple[str, ...]]) -> None:
        rows, notes = result
        if not rows.labelled.any():
            predict = Offer("Predict new rows", lambda: studio.reveal("predict"))
            studio.notify(f"{path.name} has no targets, so its rows cannot be scored.", predict, is_problem=True)
        elif studio.edit("Attach a test file", lambda now: replace(now, table=attach_test_rows(now.table, rows))):
            studio.say(f"Attached {counted(rows.row_count, 'test row')} from {path.name}. They are never trained on.")
            if notes:
                studio.notify(" ".join(notes))

    def refused(problem: Exception) -> None:
        if isinstance(problem, ChoiceError):
            offers = [Offer(fix.label, partial(_attach, studio, path, fix.applied(options))) for fix in problem.fixes]
            studio.notify(f"{path.name}: {problem.problem}", *offers, is_problem=True)
        else:
            studio.show_error(problem)

    work = partial(read_like, path, studio.project, options)
    studio.jobs.start(JOB, work, take, label=f"Reading {path.name}", refused=refused)
