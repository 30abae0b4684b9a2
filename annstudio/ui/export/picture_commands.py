"""The Export menu's pictures. They also give the keyboard a way to each plot's right-click menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QWidget

from annstudio.engine.metrics import evaluate
from annstudio.model.progress import Progress
from annstudio.ui.canvas.context_menu import shown_picture
from annstudio.ui.core.plugins import Action
from annstudio.ui.core.studio import Studio
from annstudio.ui.plots.pictures import error_picture, prepared_boundary
from annstudio.ui.project_files.state import project_name
from annstudio.ui.widgets.basics import popup_menu
from annstudio.ui.widgets.pictures import Picture, Plots, add_picture_entries, save_picture

BOUNDARY, ERROR = QSize(600, 560), QSize(720, 400)


def save_network(studio: Studio) -> None:
    save_picture(studio, f"{project_name(studio)} network", partial(shown_picture, studio))


def save_boundary(studio: Studio) -> None:
    project, theme, view = studio.project, studio.theme, studio.view

    def prepare(on_progress: Progress) -> Callable[[], Picture]:
        return prepared_boundary(project, theme, BOUNDARY, view, evaluate(project, on_progress=on_progress))

    save = partial(save_picture, studio, f"{project_name(studio)} boundary")
    studio.jobs.start("export.boundary", prepare, save, label="Drawing the boundary")


def save_error(studio: Studio) -> None:
    save_picture(studio, f"{project_name(studio)} error", lambda: error_picture(studio.project, studio.theme, ERROR))


def plots_in_sight(studio: Studio) -> list[QWidget]:
    """From left to right, then downwards."""
    shown = filter(QWidget.isVisible, studio.shared(Plots).widgets)
    return sorted(shown, key=lambda plot: ((corner := plot.mapToGlobal(QPoint())).x(), corner.y()))


def plot_entries(studio: Studio) -> list[Action]:
    plots = [
        Action(f"export.plot.{place}", f"{plot.accessibleName().split('.')[0]}…", "", partial(_offer_plot, plot))
        for place, plot in enumerate(plots_in_sight(studio))
    ]
    return [Action("export.plot.network", "The network…", "", _offer_network), *plots]


def _offer_plot(plot: QWidget, studio: Studio) -> None:
    plot.customContextMenuRequested.emit(plot.rect().center())


def _offer_network(studio: Studio) -> None:
    menu = popup_menu(studio.window)
    add_picture_entries(menu, studio, "network", partial(shown_picture, studio))
    menu.popup(studio.window.geometry().center())
