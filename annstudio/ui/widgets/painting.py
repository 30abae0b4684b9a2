"""Painting helpers. Images come out the same in an SVG as on screen."""

import re

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPaintEngine, QPainter, QPen

PIXELS_PER_POINT = 2


def smooth_painter(device: QPaintDevice) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def rounded(painter: QPainter, box: QRectF, radius: float, line: QPen | None, fill: QColor | None = None) -> None:
    painter.setPen(Qt.PenStyle.NoPen if line is None else line)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(box, radius, radius)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def draw_part(painter: QPainter, box: QRectF, image: QImage, part: QRect) -> None:
    if is_raster(painter):
        painter.drawImage(box, image, part)
    else:
        # Qt's SVG writer takes no notice of the part, and would squeeze in the whole image.
        painter.drawImage(box, image.copy(part))


def draw_cells(painter: QPainter, box: QRectF, image: QImage) -> None:
    """Each pixel as a sharp cell. Browsers blur a small image, so an SVG gets an enlarged one."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, image if is_raster(painter) else image.scaled((box.size() * PIXELS_PER_POINT).toSize()))


def portable_svg(drawing: bytes) -> bytes:
    """Qt names only this computer's fonts, and copies control characters from a text, which XML forbids."""
    drawing = re.sub(rb'(<(?:text|g) [^>]*?font-family="[^"]*)"', rb'\1,sans-serif"', drawing)
    return re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", drawing.replace(b"Qt SVG Document", b"ANN Studio", 1))
