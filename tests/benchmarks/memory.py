import ctypes
import os
from pathlib import Path


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 10**6


class _HeapFigures(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "in_use", "g", "h")]


def heap_megabytes():
    """What glibc has handed out and not got back. Unlike resident memory, it leaves out the gaps between."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = _HeapFigures
    figures = mallinfo2()
    return (figures.in_use + figures.mapped) // 10**6
