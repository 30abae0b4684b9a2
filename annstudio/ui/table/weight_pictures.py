"""Where the inputs are pixels, each first-layer unit's weights as a picture of what it looks for."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialog

from annstudio.model.arrays import Floats, Ints, no_ints
from annstudio.model.data.images import image_shape, weight_pictures
from annstudio.model.errors import StudioError
from annstudio.ui.core.studio import Studio
from annstudio.ui.core.theme import image_of
from annstudio.ui.widgets.basics import column, label, named
from annstudio.ui.widgets.panel import Dialog, Panel
from annstudio.ui.widgets.pictures import offer_picture

MOST_PICTURES = 256
NO_PIXELS = "The inputs are not the pixels of a picture. Try Digits, under More in the Data panel."
CAPTION = "Blue pixels raise a unit’s sum and orange ones lower it. Each picture has its own scale."


class WeightPictures(Panel):
    """A click selects a unit."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        named(self, "weight_pictures.tiles", "Weights as pictures")
        self.setMinimumSize(240, 180)
        self.units: Ints = no_ints()
        self.pictures: Floats = np.zeros((0, 1, 1))
        self._shape: tuple[int, int] | None = None
        offer_picture(studio, self, "weights as pictures")

    def refresh(self) -> None:
        project = self.studio.project
        if self.differs("shape", project.encoding):
            self._shape = image_shape(project)
        if self.differs("weights", project.weights, project.graph, project.encoding):
            units, pictures = weight_pictures(project, self._shape) if self._shape else (no_ints(), self.pictures[:0])
            self.units, self.pictures = units[:MOST_PICTURES], pictures[:MOST_PICTURES]
            self.update()
        if self.differs("look", self.studio.theme, self.studio.view.selection):
            self.update()

    def boxes(self) -> list[QRectF]:
        """The largest tiles that fit, each with a line under it for the unit's name."""
        count, (height, width), line = len(self.units), self.pictures.shape[1:], 16 * self.studio.theme.zoom

        def side(across: int) -> float:
            return min(self.width() / across - 6, (self.height() / math.ceil(count / across) - line) * width / height)

        across = max(range(1, count + 1), key=side, default=1)
        wide = max(2.0, side(across)) if count else 0.0
        tall, step = wide * height / width, self.width() / across
        corners = (divmod(place, across) for place in range(count))
        return [
            QRectF(right * step + (step - wide) / 2, down * (tall + line) + 1, wide, tall) for down, right in corners
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, graph, chosen = self.studio.theme, self.studio.project.graph, self.studio.view.selection.units
        reach = np.abs(self.pictures).max(axis=(1, 2), keepdims=True).clip(1e-12)
        with QPainter(self) as painter:
            theme.set_text(painter, theme.muted, 11)
            if not len(self.units):
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, NO_PIXELS)
            shades = theme.shade(self.pictures / reach, -1.0, 1.0)
            for unit, box, pixels in zip(self.units.tolist(), self.boxes(), shades, strict=True):
                painter.drawImage(box, image_of(pixels))
                painter.setPen(QPen(QColor(theme.accent if unit in chosen else theme.muted), 2))
                if unit in chosen:
                    painter.drawRect(box)
                under = QRectF(box.left() - 3, box.bottom(), box.width() + 6, 14 * theme.zoom)
                painter.drawText(under, Qt.AlignmentFlag.AlignCenter, graph.units[unit].id)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = [unit for unit, box in zip(self.units, self.boxes(), strict=True) if box.contains(event.position())]
        self.studio.select(units=hit, links=())


def show_weight_pictures(studio: Studio) -> None:
    if image_shape(studio.project) is None:
        raise StudioError(NO_PIXELS)
    dialog = studio.shared(_dialog)
    dialog.show()
    dialog.raise_()


def _dialog(studio: Studio) -> QDialog:
    dialog = Dialog(studio, "weight_pictures", "Weights as pictures", reused=True)
    dialog.setLayout(column(WeightPictures(studio), label(CAPTION, "caption", wrap=True), margins=(12,), stretch=(1,)))
    dialog.resize(round(600 * studio.theme.zoom), round(470 * studio.theme.zoom))
    return dialog
