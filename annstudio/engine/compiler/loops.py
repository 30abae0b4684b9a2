"""A loop with no preamble. In a tiny network, `range` spends longer counting its turns than they take."""

# numba's extension interface has no annotations.
# mypy: allow-untyped-calls, allow-untyped-decorators

from collections.abc import Iterator

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.types.common import SimpleIteratorType
from numba.extending import lower_builtin, models, register_model

from annstudio.engine.compiler.numba_ext import INDEX, NUMBA_TYPES, Code, primitive

STATE = ir.LiteralStructType([INDEX.as_pointer(), INDEX, INDEX])


class StepsType(SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("steps", types.int64)


NUMBA_TYPES[Iterator[int]] = StepsType()
register_model(StepsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, STATE))


@primitive(Iterator[int], int, int, int)
def steps(builder: Code, start: Code, stop: Code, step: Code) -> Code:
    """Like `range`, but the caller promises that it goes upwards and has at least one turn."""
    builder.assume(builder.icmp_signed("<", start, stop))
    return cgutils.pack_struct(builder, [cgutils.alloca_once_value(builder, start), stop, step])


def _next_step(context: Code, builder: Code, signature: Code, values: Code, result: Code) -> None:
    cell, stop, step = cgutils.unpack_tuple(builder, values[0], 3)
    index = builder.load(cell)
    result.set_valid(builder.icmp_signed("<", index, stop))
    result.yield_(index)
    builder.store(builder.add(index, step, flags=["nsw"]), cell)


lower_builtin("iternext", StepsType)(iternext_impl(RefType.UNTRACKED)(_next_step))
lower_builtin("getiter", StepsType)(lambda context, builder, signature, values: values[0])
