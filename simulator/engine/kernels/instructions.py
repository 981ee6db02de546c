"""Teaches Numba the functions of `lanes`. There is nothing about networks here.

LLVM fits its vectors to whatever registers the processor has, so no part of this is for one make.
"""

import operator
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from simulator.engine.kernels import lanes

_DOUBLE, _LONG, _INT = ir.DoubleType(), ir.IntType(64), ir.IntType(32)
_ONE = _LONG(1)


class Vector(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Vector({count})")

    def unify(self, context: Any, other: Any) -> Any:
        return self if other == types.float64 else None


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(_DOUBLE, kind.count))


def _shuffle(builder: Any, a: Any, b: Any, places: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(places))(list(places)))


def _spread(builder: Any, number: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, count)(None), number, _INT(0))
    return _shuffle(builder, first, first, [0] * count)


@lower_cast(types.float64, Vector)
def _in_every_lane(context: Any, builder: Any, _: Any, kind: Vector, number: Any) -> Any:
    return _spread(builder, number, kind.count)


def _widest(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), types.float64)


def _compiles(function: Any, result: Any, lanewise: bool = False) -> Callable[[Any], Any]:
    """`result` is the type returned, or None for the widest argument's. Arrays become pointers.

    With `lanewise`, a plain number among the arguments is first spread over the lanes.
    """

    @wraps(function)  # Numba reads the parameters off it
    def typer(*kinds: Any) -> Any:
        return result or _widest(*kinds)

    def register(emit: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def prepared(value: Any, kind: Any) -> Any:
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                return context.cast(
                    builder, value, kind, typer(*signature.args) if lanewise else kind
                )

            made = emit(builder, *map(prepared, values, signature.args))
            return context.get_dummy_value() if made is None else made

        type_callable(function)(lambda context: typer)
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return emit

    return register


def _arithmetic(function: Any, instruction: str) -> None:
    def typer(a: Any, b: Any) -> Any:
        return _widest(a, b) if isinstance(_widest(a, b), Vector) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        a, b = (context.cast(builder, *pair, signature.return_type) for pair in pairs)
        return getattr(builder, instruction)(a, b)

    type_callable(function)(lambda context: typer)
    for kinds in ((Vector, Vector), (Vector, types.Float), (types.Float, Vector)):
        lower_builtin(function, *kinds)(lower)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.iadd, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")


def _address(builder: Any, data: Any, at: Any, count: int) -> Any:
    return builder.bitcast(builder.gep(data, [at]), ir.VectorType(_DOUBLE, count).as_pointer())


@_compiles(lanes.four, Vector(4))
def _four(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at, 4), align=8)


@_compiles(lanes.eight, Vector(8))
def _eight(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at, 8), align=8)


@_compiles(lanes.wide, Vector(int(lanes.WIDE)))
def _wide(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at, int(lanes.WIDE)), align=8)


@_compiles(lanes.store, types.none)
def _store(builder: Any, data: Any, at: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, data, at, vector.type.count), align=8)


@_compiles(lanes.lane, types.float64)
def _lane(builder: Any, vector: Any, number: Any) -> Any:
    return builder.extract_element(vector, number)


@_compiles(lanes.side_by_side, Vector(4))
def _side_by_side(builder: Any, *numbers: Any) -> Any:
    vector = ir.VectorType(_DOUBLE, 4)(None)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, _INT(lane))
    return vector


@_compiles(lanes.keep_first, None)
def _keep_first(builder: Any, vector: Any, count: Any) -> Any:
    size = vector.type.count
    places = ir.VectorType(_LONG, size)(list(range(size)))
    kept = builder.icmp_signed("<", places, _spread(builder, count, size))
    return builder.select(kept, vector, vector.type(None))


@_compiles(lanes.sum_of, types.float64)
def _sum_of(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        halves = (_shuffle(builder, vector, vector, range(at, at + half)) for at in (0, half))
        vector = builder.fadd(*halves)
    return builder.extract_element(vector, _INT(0))


@_compiles(lanes.sum_of_each, Vector(4))
def _sum_of_each(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def fold(x: Any, y: Any, *picks: tuple[int, ...]) -> Any:
        return builder.fadd(*(_shuffle(builder, x, y, places) for places in picks))

    pairs = (fold(x, y, (0, 4, 2, 6), (1, 5, 3, 7)) for x, y in ((a, b), (c, d)))
    return fold(next(pairs), next(pairs), (0, 1, 6, 7), (2, 3, 4, 5))


@_compiles(lanes.at_least, None, lanewise=True)
def _at_least(builder: Any, vector: Any, low: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", vector, low), low, vector)


@_compiles(lanes.at_most, None, lanewise=True)
def _at_most(builder: Any, vector: Any, high: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", vector, high), high, vector)


@_compiles(lanes.step, None)
def _step(builder: Any, value: Any) -> Any:
    return builder.uitofp(builder.fcmp_ordered(">", value, value.type(None)), value.type)


@_compiles(lanes.nearest_whole, None)
def _nearest_whole(builder: Any, vector: Any) -> Any:
    # From 2⁵² on there are no fractions, so the addition rounds.
    large = _spread(builder, _DOUBLE(1.5 * 2.0**52), vector.type.count)
    return builder.fsub(builder.fadd(vector, large), large)


@_compiles(lanes.two_to_the, None)
def _two_to_the(builder: Any, whole: Any) -> Any:
    # Adding 2⁵² leaves the biased exponent in the lowest bits, from where it is shifted home.
    size = whole.type.count
    biased = builder.fadd(whole, _spread(builder, _DOUBLE(2.0**52 + 1023), size))
    bits = builder.bitcast(biased, ir.VectorType(_LONG, size))
    return builder.bitcast(builder.shl(bits, _spread(builder, _LONG(52), size)), whole.type)


def _lane_by_lane(name: str, builder: Any, value: Any) -> Any:
    """By the C library's function of that name."""
    kind = ir.FunctionType(_DOUBLE, [_DOUBLE])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    for lane in map(_INT, range(value.type.count)):
        result = builder.call(function, [builder.extract_element(value, lane)])
        value = builder.insert_element(value, result, lane)
    return value


_compiles(lanes.log, None)(partial(_lane_by_lane, "log"))
_compiles(lanes.log1p, None)(partial(_lane_by_lane, "log1p"))


class Span(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("Span", types.uint64)


@register_model(Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: Span) -> None:
        whole = types.uint64
        members = [("place", types.CPointer(whole)), ("stop", whole), ("step", whole)]
        super().__init__(manager, kind, members)


@_compiles(lanes.span, Span())
def _span(builder: Any, start: Any, stop: Any, step: Any = _ONE) -> Any:
    builder.function.attributes.add("optsize")
    place = cgutils.alloca_once_value(builder, start)
    return cgutils.make_anonymous_struct(builder, [place, stop, step])


@lower_builtin("iternext", Span)
def _next_of_span(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place, stop, step = cgutils.unpack_tuple(builder, values[0], 3)
    present = builder.load(place)
    builder.store(builder.add(present, step, flags=["nuw"]), place)
    goes_on = builder.icmp_unsigned("<", present, stop)
    return cgutils.make_anonymous_struct(builder, [present, goes_on])
