"""What the kernels need from numba beyond plain Python: C structs, raw pointers and a clock."""

import ctypes
import operator
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from annstudio.engine.job import Doubles, Indices, Job, Reals
from annstudio.model.settings import Precision

F = TypeVar("F", bound=Callable[..., Any])

PRECISION = Precision(os.environ["ANNSTUDIO_PRECISION"])
DOUBLE = PRECISION is Precision.DOUBLE
REAL = types.float64 if DOUBLE else types.float32
FIELD_TYPES = {
    int: types.int64,
    float: types.float64,
    Reals: types.CPointer(REAL),
    Doubles: types.CPointer(types.float64),
    Indices: types.CPointer(types.int64),
}


def kernel(function: F) -> F:
    """No reference counts, no exceptions and no Python: the machine code stands alone."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(F, numba.njit(**options)(function))


def translate(entry: Any) -> tuple[str, str]:
    """The symbol and the LLVM assembly of a kernel that takes a `Job`."""
    arguments = (StructType(Job),)
    entry.compile(arguments)
    return entry.overloads[arguments].fndesc.mangled_name, entry.inspect_llvm(arguments)


class StructType(types.Type):  # type: ignore[misc]
    """A pointer to one of the records in `job.py`. As in C, an index reaches the records that follow it."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(record.__name__)

    def field_type(self, name: str) -> Any:
        kind = self.record.__annotations__[name]
        return FIELD_TYPES.get(kind) or StructType(get_args(kind)[0])


register_model(StructType)(models.OpaqueModel)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.field_type(name)


def _field_address(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    field = context.get_value_type(struct.field_type(name))
    address = builder.gep(pointer, [ir.IntType(64)(getattr(struct.record, name).offset)])
    return builder.bitcast(address, field.as_pointer())


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    return builder.load(_field_address(context, builder, struct, pointer, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, given = signature.args
    value = context.cast(builder, arguments[1], given, struct.field_type(name))
    builder.store(value, _field_address(context, builder, struct, arguments[0], name))


@intrinsic
def _record_at(_: Any, struct: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [builder.mul(arguments[1], ir.IntType(64)(ctypes.sizeof(struct.record)))])

    return struct(struct, types.int64), generate


@overload(operator.getitem, strict=False)
def _index_struct(struct: Any, index: Any) -> Any:
    return (lambda struct, index: _record_at(struct, index)) if isinstance(struct, StructType) else None


@intrinsic
def read_clock(_: Any, address: Any) -> Any:
    """Nanoseconds, from the `timespec_get` at that address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        long, small = ir.IntType(64), ir.IntType(32)
        time = cgutils.alloca_once(builder, ir.ArrayType(long, 2), zfill=True)
        clock = builder.inttoptr(arguments[0], ir.FunctionType(small, [time.type, small]).as_pointer())
        builder.call(clock, [time, small(1)])
        seconds, nanoseconds = cgutils.unpack_tuple(builder, builder.load(time))
        return builder.add(builder.mul(seconds, long(10**9)), builder.and_(nanoseconds, long(2**32 - 1)))

    return types.int64(types.int64), generate
