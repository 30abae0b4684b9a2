"""Run as a program: shows the real window, then answers each line of input with a line about the canvas."""

import json
import sys

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from tests.driver import Driver
from tests.ui.canvas import driving as canvas


def describe(app):
    def on_screen(name, point):
        return app.find(name).mapToGlobal(point).toTuple()

    points = {name: on_screen("canvas", canvas.unit_point(app, name).toPoint()) for name in app.project.graph.index}
    points["palette"] = on_screen("palette.unit", app.find("palette.unit").rect().center())
    return {"platform": QApplication.platformName(), "points": points, "links": sorted(canvas.link_names(app))}


def main():
    application, app = QApplication([]), Driver()

    def answer():
        if sys.stdin.readline():
            print(json.dumps(describe(app)), flush=True)
        else:
            application.exit()

    questions = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read)
    questions.activated.connect(answer)
    application.exec()
    app.close()


if __name__ == "__main__":
    main()
