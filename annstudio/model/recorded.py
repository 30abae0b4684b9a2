"""Choices that are saved by name, and defined by a record."""

from enum import StrEnum
from typing import Any, Self


class Recorded(StrEnum):
    """Write each member as `NAME = "saved-name", record`."""

    record: Any

    def __new__(cls, name: str, record: object = None) -> Self:
        member = str.__new__(cls, name)
        member._value_, member.record = name, record
        return member
