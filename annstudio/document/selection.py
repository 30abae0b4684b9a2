"""What the user has selected."""

from dataclasses import dataclass

import numpy as np

from annstudio.model.project import Project


@dataclass(frozen=True)
class Selection:
    """Indices into the project that is shown."""

    units: frozenset[int] = frozenset()
    links: frozenset[int] = frozenset()
    rows: frozenset[int] = frozenset()

    @property
    def unit(self) -> int | None:
        """The selected unit, if there is just one. Likewise `link` and `row`."""
        return _only(self.units)

    @property
    def link(self) -> int | None:
        return _only(self.links)

    @property
    def row(self) -> int | None:
        return _only(self.rows)

    def following(self, before: Project, after: Project) -> "Selection":
        """The same things, where they still exist, after an edit has renumbered them."""
        rows = self.rows if after.table.row_count == before.table.row_count else frozenset()
        old, new = before.graph, after.graph
        if old.source is new.source and len(old.units) == len(new.units):
            return self if rows is self.rows else Selection(self.units, self.links, rows)
        moved = np.array([new.index.get(unit.id, -1) for unit in old.units], np.int64)
        units = frozenset(int(moved[unit]) for unit in self.units) - {-1}
        source, target = moved[old.source[list(self.links)]], moved[old.target[list(self.links)]]
        pairs = (source * len(new.units) + target)[(source >= 0) & (target >= 0)]
        links = np.flatnonzero(np.isin(new.source * len(new.units) + new.target, pairs)).tolist() if self.links else ()
        return Selection(units, frozenset(links), rows)


def _only(chosen: frozenset[int]) -> int | None:
    return next(iter(chosen)) if len(chosen) == 1 else None
