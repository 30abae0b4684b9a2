import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QLabel

from annstudio.resources import shipped_folder
from annstudio.ui.actions.registry import Actions


def titles(app):
    pages = app.find("manual.contents")
    return [pages.item(place).text() for place in range(pages.count()) if not pages.isRowHidden(place)]


def test_the_manual_lists_every_page_and_follows_links(app):
    app.press(Qt.Key.Key_F1)
    assert titles(app)[:3] == ["Guide", "Tables", "The network"]
    assert len(set(titles(app)) - {""}) == len(list(shipped_folder("docs").glob("*.md")))
    app.find("manual.text").anchorClicked.emit(QUrl("logic.md"))
    assert app.text("manual.search") == ""
    assert app.find("manual.text").toPlainText().startswith("Logic")
    assert "| || +" in app.find("manual.text").toPlainText()
    app.studio.trigger("help.manual")
    assert len(app.window.findChildren(QDialog, "manual")) == 1


def test_search_narrows_the_pages_and_enter_goes_through_them(app):
    app.menu("Help", "Manual")
    everything, seen = titles(app), set()
    app.enter("manual.search", "Rprop")
    assert 1 < len(titles(app)) < len(everything)
    for _ in range(30):
        assert app.find("manual.text").textCursor().selectedText().lower() == "rprop"
        seen.add(app.find("manual.contents").currentItem().text())
        app.find("manual.search").returnPressed.emit()
    assert seen == set(titles(app))


def test_every_link_and_picture_in_the_manual_is_there():
    for page in shipped_folder("docs").glob("*.md"):
        for target in re.findall(r"\]\(([\w/.-]+)[#)]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} points at {target}"


def test_the_shortcut_list_has_every_command_with_a_key(app):
    app.menu("Help", "Keyboard shortcuts")
    shown = {words.text() for words in app.find("shortcuts").findChildren(QLabel)}
    assert {
        record.text.rstrip("…") for record in app.studio.shared(Actions).records.values() if record.shortcut
    } <= shown
