"""Exporting a report, and reading it back as a browser would."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

from tests.ui.project_files.driving import through_dialog


def export_report(app, path):
    through_dialog(app, path, "File", "Export", f"Report ({path.suffix})")
    return Page(path) if path.suffix == ".html" else path.read_bytes()


def svg_texts(drawing):
    return [node.text or "" for node in ElementTree.fromstring(drawing).iter("{http://www.w3.org/2000/svg}text")]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.links, self.sections = "", set(), [], []
        self.pictures, self.tables, self._open_tables, self._cell = {}, [], [], None
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.add(tag)
        self.links += [given[key] for key in ("src", "href") if key in given]
        if tag == "img":
            self.pictures[given["alt"]] = base64.b64decode(given["src"].partition(",")[2])
        elif tag == "table":
            self._open_tables.append([])
        elif tag == "tr":
            self._open_tables[-1].append([])
        elif tag in ("td", "th", "h2"):
            self._cell = self.sections if tag == "h2" else self._open_tables[-1][-1]
            self._cell.append("")

    def handle_endtag(self, tag):
        if tag == "table":
            self.tables.append(self._open_tables.pop())
        elif tag in ("td", "th", "h2"):
            self._cell = None

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += data
        if self._cell is not None:
            self._cell[-1] += data

    def tables_headed(self, first):
        return [table for table in self.tables if table[0][0] == first]

    def fact(self, name):
        return next(row[1] for table in self.tables for row in table if row[0] == name and len(row) == 2)

    def labels_of(self, caption):
        """The texts in the picture whose caption starts so."""
        return svg_texts(next(drawing for alt, drawing in self.pictures.items() if alt.startswith(caption)))

    def weights(self):
        """By (source or "bias", unit)."""
        return {
            (row[0], unit): float(text.replace("−", "-").strip("*()"))
            for heading, *rows in self.tables_headed("From")
            for row in rows
            for unit, text in zip(heading[1:], row[1:], strict=True)
            if text != "–"
        }
