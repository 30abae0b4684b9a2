"""Save an experiment's numbers and pictures."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QMenu

from annstudio.files.atomic import write_text
from annstudio.files.tables.write import rows_csv, rows_tsv
from annstudio.text.experiments import Cell, runs_sheet, shown_table, summary_sheet, title_of
from annstudio.ui.core.studio import Studio
from annstudio.ui.experiments.pictures import SIZE, experiment_pictures
from annstudio.ui.experiments.results import Results
from annstudio.ui.widgets.file_dialogs import ask_destination
from annstudio.ui.widgets.pictures import Picture, save_picture


def fill_export_menu(menu: QMenu, studio: Studio, results: Results, chosen: int) -> None:
    experiment, title = results.experiment, title_of(results.experiment)
    summary = partial(summary_sheet, experiment, results.summaries)
    menu.clear()
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.addAction("Table as CSV…", lambda: _save_sheet(studio, title, summary))
    menu.addAction("Every run as CSV…", lambda: _save_sheet(studio, f"{title} runs", partial(runs_sheet, experiment)))
    menu.addAction("Copy the table", lambda: _copy_table(studio, results))
    menu.addSeparator()
    pictures = experiment_pictures(experiment, studio.theme, chosen=chosen)
    menu.addAction(
        "All plots as one picture…", lambda: save_picture(studio, title, lambda: _sheet_of([*pictures.values()]))
    )
    singles = menu.addMenu("One plot")
    for name in pictures:
        picture = partial(pictures.__getitem__, name)
        singles.addAction(f"{name}…", partial(save_picture, studio, f"{title} {name}", picture))


def _save_sheet(studio: Studio, name: str, make: Callable[[], list[list[Cell]]]) -> None:
    if destination := ask_destination(studio, "Save results", name, {".csv": "CSV table"}):
        destination.write(lambda path, _: write_text(path, rows_csv(make())))


def _copy_table(studio: Studio, results: Results) -> None:
    QApplication.clipboard().setText(rows_tsv(shown_table(results.experiment, results.summaries)))
    studio.say("Copied the table.")


def _sheet_of(pictures: list[Picture]) -> Picture:
    """Two abreast."""

    def draw(painter: QPainter) -> None:
        for number, picture in enumerate(pictures):
            painter.save()
            painter.translate(number % 2 * SIZE.width(), number // 2 * SIZE.height())
            picture.draw(painter)
            painter.restore()

    return Picture(QSize(2 * SIZE.width(), math.ceil(len(pictures) / 2) * SIZE.height()), draw, pictures[0].background)
