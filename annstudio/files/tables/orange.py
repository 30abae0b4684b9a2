"""Orange's header of three lines, which may top text or a sheet."""

from annstudio.files.tables.source import Declared, Row
from annstudio.model.data.table import ColumnKind, Role

_KINDS = {
    **dict.fromkeys(("d", "discrete"), ColumnKind.CATEGORY),
    **dict.fromkeys(("c", "continuous"), ColumnKind.NUMBER),
    **dict.fromkeys(("s", "string", "text", "t", "time"), ColumnKind.TEXT),
}
_ROLES = dict.fromkeys(("c", "class"), Role.TARGET)
_ROLES |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), Role.IGNORED)


def orange_columns(head: list[Row]) -> tuple[Declared, ...]:
    """The columns of a table whose first three lines hold names, types and roles; otherwise none."""
    lines = {line: [cell.strip() for cell in cells] for line, cells in head[:3]}
    names, kinds, flags = (lines.get(line, []) for line in (1, 2, 3))
    if len(kinds) != len(names) or not all(kind in _KINDS or " " in kind for kind in kinds):
        return ()
    plain_flags = all(flag in _ROLES or "=" in flag for flag in flags if flag)
    if not plain_flags or (flags and all(flags)) or not any(kind in _KINDS for kind in kinds):
        return ()
    flags += [""] * len(names)
    return tuple(
        Declared(name, _KINDS.get(kind, ColumnKind.CATEGORY), _ROLES.get(flag))
        for name, kind, flag in zip(names, kinds, flags, strict=False)
    )
