"""Drawing images so that they come out the same in an SVG as on screen."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter

PIXELS_PER_POINT = 2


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
