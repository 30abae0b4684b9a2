"""The Predict tab: new rows, typed or from a file, with the network's answers beside them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QWidget

from annstudio.document.document import Edit
from annstudio.files.atomic import atomic_write
from annstudio.files.predictions import unseen_categories
from annstudio.model.arrays import no_ints
from annstudio.model.edits.rows import add_rows
from annstudio.model.errors import StudioError
from annstudio.model.progress import Report
from annstudio.model.project import Project
from annstudio.model.table import Column, Role, Table
from annstudio.model.text import counted
from annstudio.ui.studio import Studio
from annstudio.ui.table.editing import EditableGrid, typical_row, with_predictions
from annstudio.ui.widgets.basics import STRETCH, button, column, label, row
from annstudio.ui.widgets.file_dialogs import ask_open_path, ask_save_path
from annstudio.ui.widgets.panel import Panel

HINT = "Click a cell and type a value, or open a file."


class NewRows:
    """Rows in the project's columns that are no part of it, so they are neither saved nor undone."""

    marked: frozenset[int] = frozenset()

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self.selected: frozenset[int] = frozenset()
        self.table = Table()
        self._fits: object = None

    @property
    def project(self) -> Project:
        project = self._studio.project
        if self._fits is not project.encoding:
            if _form(self.table) != _form(project.table):
                self.start_again()
            self._fits = project.encoding
        return replace(project, table=self.table)

    def start_again(self) -> None:
        project = self._studio.project
        cells = {name: cell for name, cell in typical_row(project).items() if name in project.encoding.input_columns}
        empty = replace(project, table=project.table.take(no_ints()))
        self.table, self.selected = add_rows(empty, cells).table if cells else empty.table, frozenset()

    def columns(self) -> list[Column]:
        """The inputs, and whatever else a file has filled in."""
        return [c for c in self.table.columns if c.role is Role.INPUT or (c.values == c.values).any()]

    def edit(self, label: str, change: Edit) -> bool:
        with self._studio.acting():
            table = change(self.project).table
            self.selected = self.selected if table.row_count == self.table.row_count else frozenset()
            self.table = table
            return True
        return False

    def select(self, rows: Iterable[int]) -> None:
        self.selected = frozenset(rows)
        self._studio.changed.emit()

    def take_text(self, text: str) -> None:
        from annstudio.files.tables.matching import match_origin
        from annstudio.files.tables.origin import Origin

        self._read(lambda project, report: match_origin(Origin.of_text(text), project, report=report))

    def take_file(self, path: Path) -> None:
        from annstudio.files.tables.matching import match_origin
        from annstudio.files.tables.origin import Origin
        from annstudio.files.tables.read import naming

        def read(project: Project, report: Report) -> tuple[Table, tuple[str, ...]]:
            with naming(path):
                return match_origin(Origin.of_file(path), project, report=report)

        self._read(read)

    def _read(self, read: Callable[[Project, Report], tuple[Table, tuple[str, ...]]]) -> None:
        studio, project = self._studio, self._studio.project

        def take(result: tuple[Table, tuple[str, ...]]) -> None:
            if studio.project.encoding is not project.encoding:
                raise StudioError("The columns changed while the rows were being read. Open them again.")
            self.table, self.selected, self._fits = result[0], frozenset(), project.encoding
            studio.say(" ".join([f"Predicted {counted(self.table.row_count, 'row')}.", *result[1]]))

        studio.jobs.start("predict", lambda report: read(project, report), take, label="Reading the rows")


def _form(table: Table) -> list[object]:
    return [(c.name, c.role, c.kind) for c in table.columns if c.role is not Role.IGNORED]


class PredictPanel(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.rows = NewRows(studio)
        self.grid = EditableGrid(studio, self.rows, "predict", detailed=True)
        self.grid.view.edits_at_a_click = True
        self._note = label(HINT, "caption", name="predict.note", wrap=True)
        self._empty = label("The network needs an input and an output before it can predict.", "muted", wrap=True)
        buttons = QGridLayout()
        buttons.setSpacing(5)
        for place, (text, name, on_click, tip) in enumerate(
            (
                ("+ Row", "add_row", self.grid.add_row, "Another row to type in"),
                ("Open…", "open", self._open, "Predict the rows of a file. Columns match by name."),
                ("Clear", "clear", self._clear, "Go back to one typical row"),
                ("Save…", "save", self._save, "Save these rows and their predictions as CSV"),
            )
        ):
            buttons.addWidget(button(text, on_click, name=f"predict.{name}", tip=tip), *divmod(place, 2))
        self._side = QWidget()
        self._side.setLayout(column(buttons, self._note, STRETCH, spacing=4))
        layout = row(self._empty, self.grid, self._side, spacing=12)
        layout.setStretchFactor(self.grid, 1)
        self.setLayout(layout)
        studio.opened.connect(self._clear)

    def refresh(self) -> None:
        project = self.rows.project
        if self.differs("rows", project.table, project.encoding, self.studio.theme):
            ready = bool(project.encoding.inputs and project.encoding.targets)
            self._empty.setHidden(ready)
            self.grid.setVisible(ready)
            self._side.setVisible(ready)
            self._side.setFixedWidth(round(170 * self.studio.theme.zoom))
            self._note.setText(" ".join(unseen_categories(project, project.table)) or HINT)

    def _clear(self) -> None:
        self.rows.start_again()
        self.studio.changed.emit()

    def _open(self) -> None:
        if path := ask_open_path(self.studio, "Open rows to predict"):
            self.rows.take_file(path)

    def _save(self) -> None:
        from annstudio.files.tables.write import table_pieces

        project, names = self.rows.project, [shown.name for shown in self.rows.columns()]
        if not (path := ask_save_path(self.studio, "Save predictions", "predictions", {".csv": "CSV"})):
            return

        def write(report: Report) -> None:
            table = with_predictions(project, project.table, names, lambda done: report(done / 4))
            with atomic_write(path) as file:
                file.writelines(
                    piece.encode() for piece in table_pieces(table, ",", lambda done: report((1 + 3 * done) / 4))
                )

        self.studio.jobs.start(
            f"save {path}", write, lambda _: self.studio.say(f"Saved {path.name}."), label="Saving the predictions"
        )
