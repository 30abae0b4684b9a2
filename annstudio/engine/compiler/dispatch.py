"""Choose a kernel by the code of an activation, a loss, an optimiser or a rule."""

# numba's extension interface has no annotations.
# mypy: allow-untyped-calls, allow-untyped-decorators

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from numba.core import cgutils, types
from numba.extending import intrinsic

from annstudio.engine.compiler.numba_ext import INDEX, Code
from annstudio.engine.state import code_of

P = ParamSpec("P")
T = TypeVar("T")


def dispatch(members: Iterable[str], kernels: Mapping[Any, Callable[P, T]]) -> Callable[Concatenate[int, P], T]:
    """A function of a member's code and then its kernel's arguments. A member with no kernel stops the compiling."""
    chosen: dict[int, Any] = {code_of(member): kernels[member] for member in members}
    (inner,) = {kernel.nopython_signatures[0] for kernel in chosen.values()}

    def write(context: Any, builder: Code, signature: Any, values: Any) -> Code:
        arguments = cgutils.unpack_tuple(builder, values[1])
        given = zip(arguments, signature.args[1], inner.args, strict=True)
        arguments = [context.cast(builder, *argument) for argument in given]
        result = cgutils.alloca_once(builder, context.get_value_type(inner.return_type))
        unknown, done = builder.append_basic_block(), builder.append_basic_block()
        switch = builder.switch(values[0], unknown)
        for code, kernel in chosen.items():
            switch.add_case(INDEX(code), case := builder.append_basic_block())
            builder.position_at_end(case)
            builder.store(context.get_function(types.Dispatcher(kernel), inner)(builder, arguments), result)
            builder.branch(done)
        builder.position_at_end(unknown)
        builder.unreachable()
        builder.position_at_end(done)
        return builder.load(result)

    @intrinsic
    def call(typing: Any, code: Any, *arguments: Any) -> Any:
        return inner.return_type(types.int64, types.StarArgTuple.from_types(arguments)), write

    return cast(Any, call)  # type: ignore[no-any-return]
