"""The banner that floats over the foot of the window with the latest notice."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QWidget

from annstudio.ui.studio import Notice, Offer, Studio
from annstudio.ui.widgets.basics import button, label, row, set_look

WIDEST_TEXT, NARROWEST_TEXT = 560, 200
LIFT = 14


class NoticeBanner(QFrame):
    def __init__(self, studio: Studio, over: QWidget) -> None:
        super().__init__(over.parentWidget())
        self.setObjectName("notice")
        self._studio, self._over = studio, over
        self._notice: Notice | None = None
        self._text = label(name="notice.text", wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = row()
        self._close = button("", self._dismiss, name="notice.close", look="flat", tip="Close this message")
        self.setLayout(row(self._text, self._offers, self._close, spacing=10, margins=(14, 8, 8, 8)))
        self.hide()
        over.installEventFilter(self)
        studio.changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _refresh(self) -> None:
        notice = self._studio.notices[-1] if self._studio.notices else None
        if notice is self._notice:
            return
        self._notice = notice
        self.hide()
        while (item := self._offers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        if notice:
            set_look(self, "problem" if notice.is_problem else "notice")
            self._text.setText(notice.text)
            self._close.setIcon(self._studio.theme.icon("close"))
            for place, offer in enumerate(notice.offers):
                accept = partial(self._accept, offer)
                self._offers.addWidget(
                    button(offer.text, accept, name=f"offer.{place}", look="" if place else "primary")
                )
            self.show()
            self.raise_()
            self._place()

    def _place(self) -> None:
        natural = self._text.fontMetrics().horizontalAdvance(self._text.text()) + 6
        room = self._over.width() - self._offers.sizeHint().width() - self._close.sizeHint().width() - 5 * LIFT
        width = min(natural, round(WIDEST_TEXT * self._studio.theme.zoom), max(room, NARROWEST_TEXT))
        self._text.setFixedWidth(width)
        self.resize(self.sizeHint().width(), self.heightForWidth(self.sizeHint().width()))
        self.move((self._over.width() - self.width()) // 2, self._over.geometry().bottom() - self.height() - LIFT)

    def _dismiss(self) -> None:
        if self._notice:
            self._studio.dismiss(self._notice)

    def _accept(self, offer: Offer) -> None:
        self._dismiss()
        offer.accept()
