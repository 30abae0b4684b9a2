"""What the table models and their views share."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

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
