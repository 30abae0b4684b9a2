"""The field in which a cell is typed."""

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QLineEdit, QMenu, QStyleOptionViewItem, QWidget

from annstudio.ui.core.studio import Studio
from annstudio.ui.table.model import TableModel
from annstudio.ui.widgets.basics import literal
from annstudio.ui.widgets.tables import Index, TypedCells

MOST_CHOICES = 40


class CellEditors(TypedCells):
    """A line of text, with the categories behind an arrow where there are some."""

    def __init__(self, studio: Studio, model: TableModel) -> None:
        super().__init__(model)
        self._studio, self._model = studio, model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QLineEdit:
        line, levels = super().createEditor(parent, option, index), self._model.columns[index.column()].levels
        if 0 < len(levels) <= MOST_CHOICES:
            arrow = line.addAction(self._studio.theme.icon("down"), QLineEdit.ActionPosition.TrailingPosition)
            arrow.setText("Categories")
            arrow.triggered.connect(lambda: self._offer(line, levels))
        return line

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        box, room = QRect(option.rect), (editor.parentWidget() or editor).width()
        box.setWidth(min(room, max(box.width(), round((110 if editor.actions() else 64) * self._studio.theme.zoom))))
        box.moveRight(min(box.right(), room - 1))
        editor.setGeometry(box)

    def _offer(self, line: QLineEdit, levels: tuple[str, ...]) -> None:
        menu = QMenu(line)
        for level in levels:
            menu.addAction(literal(level), partial(self._enter, line, level))
        menu.popup(line.mapToGlobal(line.rect().bottomLeft()))
