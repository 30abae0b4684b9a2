"""What the table models and their views share."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from annstudio.ui.widgets.basics import named

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
ROOT = QModelIndex()


class GridModel(QAbstractTableModel):
    """It is empty until `reset` gives it a size."""

    _row_count = _column_count = 0

    def reset(self, rows: int, columns: int) -> None:
        """Its views forget their selection, and ask for every cell again."""
        self.beginResetModel()
        self._row_count, self._column_count = rows, columns
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._column_count


class GridView(QTableView):
    def __init__(self, model: GridModel, name: str, description: str, *, ruled: bool = False) -> None:
        super().__init__(showGrid=ruled)
        named(self, name, description)
        self.setModel(model)
        # Or Tab could never leave the table.
        self.setTabKeyNavigation(False)

    def keyboardSearch(self, search: str) -> None:
        """Qt would jump to a row that begins with the typed text, and the next key would edit that one."""


class TypedCells(QStyledItemDelegate):
    """What is being typed into a cell counts at the next command, such as Save or Play."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QLineEdit:
        line = QLineEdit(parent, frame=False)
        # A button or shortcut leaves the focus here and only announces the end of typing. Qt looks after Enter itself.
        line.returnPressed.connect(partial(line.setModified, False))
        line.editingFinished.connect(lambda: self._enter(line) if line.hasFocus() and line.isModified() else None)
        return line

    def _enter(self, line: QLineEdit, text: str | None = None) -> None:
        if text is not None:
            line.setText(text)
        self.commitData.emit(line)
        self.closeEditor.emit(line, QStyledItemDelegate.EndEditHint.NoHint)
