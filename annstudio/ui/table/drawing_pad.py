"""Draw a picture with the mouse, for a network whose inputs are pixels."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from annstudio.model.arrays import Floats
from annstudio.ui.core.studio import Studio
from annstudio.ui.table.thumbnails import ink_picture
from annstudio.ui.widgets.basics import named, tooltip
from annstudio.ui.widgets.painting import rounded, smooth_painter

BRUSH_SHARE = 0.05
"""The pen's radius as a share of the picture's height, which gives strokes like those of scanned digits."""
LARGEST_SIDE = 220


class DrawingPad(QWidget):
    """`on_stroke` gets the ink, [row, column] from 0 to 1, when the button is let go."""

    def __init__(self, studio: Studio, on_stroke: Callable[[Floats], object]) -> None:
        super().__init__()
        named(self, "predict.pad", "Drawing pad")
        self.setToolTip(tooltip("Draw with the left button and rub out with the right. Fill the height."))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMaximumHeight(LARGEST_SIDE)
        self._studio, self._on_stroke = studio, on_stroke
        self._ink: Floats = np.zeros((1, 1))
        self._last = QPointF()

    def show_ink(self, ink: Floats) -> None:
        self._ink = ink
        self._keep_shape()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._keep_shape()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = self._studio.theme, QRectF(self.rect())
        with smooth_painter(self) as painter:
            rounded(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), 4, QPen(QColor(theme.outline)), QColor(theme.well))
            painter.drawImage(box, ink_picture(self._ink, theme))
            if not self._ink.any():
                painter.setPen(QColor(theme.muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "Draw here")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scale = len(self._ink) / self.height()
        start, end = (complex(point.x(), point.y()) * scale for point in (self._last, event.position()))
        down, across = np.indices(self._ink.shape) + 0.5
        offsets = across + 1j * down - start
        along = (offsets / (end - start)).real.clip(0, 1) if end != start else 0.0
        cover = (BRUSH_SHARE * len(self._ink) + 0.8 - np.abs(offsets - along * (end - start))).clip(0, 1)
        rubs_out = bool(event.buttons() & Qt.MouseButton.RightButton)
        self._last = event.position()
        self.show_ink(np.minimum(self._ink, 1 - cover) if rubs_out else np.maximum(self._ink, cover))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._on_stroke(self._ink)

    def _keep_shape(self) -> None:
        self.setFixedWidth(round(self.height() * self._ink.shape[1] / self._ink.shape[0]))
