"""A type for the processor's vectors. Left to itself, LLVM picks narrow ones, and is slow on short loops."""

# numba's extension interface has no annotations.
# mypy: allow-untyped-calls, allow-untyped-decorators

import operator
from typing import Any, Protocol, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv.castgraph import Conversion
from numba.extending import lower_cast, models, register_model

from annstudio.engine.compiler import native
from annstudio.engine.compiler.numba_ext import DOUBLE, NUMBA_TYPES, PRECISION, REAL, Code, primitive, register, tagged
from annstudio.engine.state import Reals

LANES = native.lanes(PRECISION)
BITS, FRACTION_BITS, EXPONENT_BIAS = (64, 52, 1023) if DOUBLE else (32, 23, 127)
NUMBER = ir.DoubleType() if DOUBLE else ir.FloatType()
NUMBERS = ir.VectorType(NUMBER, LANES)
INTEGERS = ir.VectorType(ir.IntType(BITS), LANES)
FUSED = ("contract",)
"""The only liberty that LLVM may take: a product and a sum may be rounded once."""


class Mask(Protocol):
    """A yes or a no for each lane."""


class Vector(Protocol):
    """`LANES` numbers. Wherever a plain number meets one, it stands for itself in every lane."""

    def __add__(self, other: "Operand") -> "Vector": ...
    def __sub__(self, other: "Operand") -> "Vector": ...
    def __mul__(self, other: "Operand") -> "Vector": ...
    def __truediv__(self, other: "Operand") -> "Vector": ...
    def __radd__(self, other: float) -> "Vector": ...
    def __rsub__(self, other: float) -> "Vector": ...
    def __rmul__(self, other: float) -> "Vector": ...
    def __rtruediv__(self, other: float) -> "Vector": ...
    def __lt__(self, other: "Operand") -> Mask: ...
    def __gt__(self, other: "Operand") -> Mask: ...
    def __ge__(self, other: "Operand") -> Mask: ...
    def __neg__(self) -> "Vector": ...


Operand: TypeAlias = Vector | float


class LanesType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"lanes_of_{element}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number) and self.element is NUMBER else None


VECTOR = NUMBA_TYPES[Vector] = LanesType(NUMBER)
MASK = NUMBA_TYPES[Mask] = LanesType(ir.IntType(1))
register_model(LanesType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(kind.element, LANES))
)


def shuffled(builder: Code, first: Code, second: Code, lanes: Any) -> Code:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), LANES)(list(lanes)))


def in_every_lane(builder: Code, number: Code) -> Code:
    vector = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, ir.IntType(32)(0))
    return shuffled(builder, vector, vector, [0] * LANES)


@lower_cast(types.Number, LanesType)
def _broadcast_number(context: Any, builder: Code, given: Any, wanted: Any, number: Code) -> Code:
    return in_every_lane(builder, context.cast(builder, number, given, REAL))


def _define(operations: Any, result: Any, write: Any, arity: int = 2) -> None:
    signature = result(*[VECTOR] * arity)
    for operation in operations:
        register(operation, lambda *given: signature if VECTOR in given else None, signature.args, write)


_define((operator.add, operator.iadd), VECTOR, lambda builder, a, b: builder.fadd(a, b, flags=FUSED))
_define((operator.sub, operator.isub), VECTOR, lambda builder, a, b: builder.fsub(a, b, flags=FUSED))
_define((operator.mul, operator.imul), VECTOR, lambda builder, a, b: builder.fmul(a, b, flags=FUSED))
_define((operator.truediv,), VECTOR, lambda builder, a, b: builder.fdiv(a, b))
_define((operator.neg,), VECTOR, lambda builder, a: builder.fneg(a), arity=1)
_define((operator.lt,), MASK, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_define((operator.gt,), MASK, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define((operator.ge,), MASK, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))


def _built_in(builder: Code, name: str, vector: Code) -> Code:
    kind = ir.FunctionType(NUMBERS, [NUMBERS])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f{BITS}"), [vector])


@primitive(Vector, Vector)
def broadcast(builder: Code, number: Code) -> Code:
    return number


@primitive(Reals, Reals, int)
def offset(builder: Code, data: Code, at: Code) -> Code:
    """The same array, from that place on."""
    return builder.gep(data, [at])


@primitive(Vector, Reals, int)
def load(builder: Code, data: Code, at: Code) -> Code:
    return tagged(builder.load(builder.bitcast(builder.gep(data, [at]), NUMBERS.as_pointer()), align=4), "numbers")


@primitive(None, Reals, int, Vector)
def store(builder: Code, data: Code, at: Code, vector: Code) -> None:
    tagged(builder.store(vector, builder.bitcast(builder.gep(data, [at]), NUMBERS.as_pointer()), align=4), "numbers")


@primitive(Vector, Mask, Vector, Vector)
def where(builder: Code, mask: Code, yes: Code, no: Code) -> Code:
    return builder.select(mask, yes, no)


@primitive(Mask, int)
def first_lanes(builder: Code, count: Code) -> Code:
    limit = in_every_lane(builder, builder.trunc(count, INTEGERS.element) if BITS < 64 else count)
    return builder.icmp_signed("<", INTEGERS(list(range(LANES))), limit)


@primitive(Mask, Vector)
def is_number(builder: Code, vector: Code) -> Code:
    return builder.fcmp_ordered("ord", vector, vector)


@primitive(bool, Mask)
def every(builder: Code, mask: Code) -> Code:
    return builder.icmp_signed("==", builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(LANES)(-1))


@primitive(Vector, Vector, Vector)
def maximum(builder: Code, vector: Code, bound: Code) -> Code:
    """Like `minimum`, it lets NaN through."""
    return builder.select(builder.fcmp_ordered(">", bound, vector), bound, vector)


@primitive(Vector, Vector, Vector)
def minimum(builder: Code, vector: Code, bound: Code) -> Code:
    return builder.select(builder.fcmp_ordered("<", bound, vector), bound, vector)


@primitive(Vector, Vector)
def magnitude(builder: Code, vector: Code) -> Code:
    return _built_in(builder, "fabs", vector)


@primitive(Vector, Vector)
def square_root(builder: Code, vector: Code) -> Code:
    return _built_in(builder, "sqrt", vector)


@primitive(Vector, Vector)
def low_bits_as_exponent(builder: Code, vector: Code) -> Code:
    return builder.bitcast(builder.shl(builder.bitcast(vector, INTEGERS), INTEGERS(FRACTION_BITS)), NUMBERS)


@primitive(Vector, Vector)
def biased_exponent(builder: Code, positive: Code) -> Code:
    return builder.sitofp(builder.lshr(builder.bitcast(positive, INTEGERS), INTEGERS(FRACTION_BITS)), NUMBERS)


def _across_lanes(builder: Code, vector: Code, combine: Any) -> Code:
    for step in (1 << power for power in range(LANES.bit_length() - 1)):
        vector = combine(vector, shuffled(builder, vector, vector, (lane ^ step for lane in range(LANES))))
    return vector


@primitive(Vector, Vector)
def lane_sum(builder: Code, vector: Code) -> Code:
    """In every lane, like `lane_max`."""
    return _across_lanes(builder, vector, builder.fadd)


@primitive(Vector, Vector)
def lane_max(builder: Code, vector: Code) -> Code:
    return _across_lanes(builder, vector, lambda a, b: maximum(builder, a, b))


@primitive(float, Vector)
def first_lane(builder: Code, vector: Code) -> Code:
    return builder.fpext(builder.extract_element(vector, ir.IntType(32)(0)), ir.DoubleType())
