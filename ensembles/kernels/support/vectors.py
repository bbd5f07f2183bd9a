"""Short vectors for numba, with NumPy's arithmetic and comparison operators.

Most nodes of a tree hold a handful of rows, too few for automatic vectorisation to pay. These
vectors compile to whatever instructions the processor has, and give the same bits on all of them.
Loads and stores obey ``NUMBA_BOUNDSCHECK``.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 8
_I32 = ir.IntType(32)
# Callers leave out an intrinsic's first parameter, which its declared type does not know.
intrinsic: Any = extending.intrinsic


class Vector(types.Type):
    """The numba type of ``lanes`` numbers held in one register."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _assemble(builder: Any, elements: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(elements[0].type, len(elements)), ir.Undefined)
    for lane, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _I32(lane))
    return vector


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(lanes))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, wanted: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    single = _assemble(builder, [context.cast(builder, value, given, wanted.dtype)])
    return _shuffle(builder, single, [0] * wanted.lanes)


def _common(*operands: Any) -> Vector | None:
    vectors = {operand for operand in operands if isinstance(operand, Vector)}
    return vectors.pop() if len(vectors) == 1 else None


def _pointer(context: Any, builder: Any, kind: Any, array: Any, start: Any, lanes: int) -> Any:
    # A function that uses vectors has short loops, which unrolling would only slow down.
    builder.function.attributes.add("optsize")
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(lanes - 1))):
            cgutils.do_boundscheck(context, builder, index, view.nitems)
    return builder.gep(view.data, [start])


def _arithmetic(on_floats: str, on_integers: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
        return getattr(builder, on_floats if dtype in types.real_domain else on_integers)(a, b)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
        if dtype not in types.real_domain:
            return builder.icmp_unsigned(symbol, a, b)
        return (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered)(symbol, a, b)

    return emit


def _choice(symbol: str) -> Callable[..., Any]:
    """The second operand wins only by comparing true, so a NaN there is ignored."""
    return lambda builder, dtype, a, b: builder.select(
        _comparison(symbol)(builder, dtype, b, a), b, a
    )


def _define(function: Any, emit: Callable[..., Any], gives_mask: bool = False) -> None:
    @type_callable(function)
    def _type(context: Any) -> Any:
        def typer(a: Any, b: Any) -> Any:
            vector = _common(a, b)
            return Vector(types.boolean, vector.lanes) if vector and gives_mask else vector

        return typer

    @lower_builtin(function, Vector, Vector)
    @lower_builtin(function, Vector, types.Number)
    @lower_builtin(function, types.Number, Vector)
    def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector: Any = _common(*signature.args)
        pairs = zip(args, signature.args, strict=True)
        return emit(
            builder, vector.dtype, *(_broadcast(context, builder, *p, vector) for p in pairs)
        )


def maximum(a: Any, b: Any) -> Any:
    """The larger in each lane."""


def minimum(a: Any, b: Any) -> Any:
    """The smaller in each lane."""


def exceeds(a: Any, b: Any) -> Any:
    """``a > b`` for integers below 2³¹. Without AVX-512, ``>`` takes three instructions."""


_ADD = _arithmetic("fadd", "add")
for _function, _emit in {
    operator.add: _ADD,
    operator.iadd: _ADD,
    operator.sub: _arithmetic("fsub", "sub"),
    operator.mul: _arithmetic("fmul", "mul"),
    operator.truediv: _arithmetic("fdiv", "udiv"),
    operator.and_: _arithmetic("and_", "and_"),
    operator.or_: _arithmetic("or_", "or_"),
    maximum: _choice(">"),
    minimum: _choice("<"),
}.items():
    _define(_function, _emit)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _define(getattr(operator, _name), _comparison(_symbol), gives_mask=True)
_define(exceeds, lambda builder, _, a, b: builder.icmp_signed(">", a, b), gives_mask=True)


def _loader(lanes: int) -> Any:
    @intrinsic
    def load(typing: Any, array: Any, start: Any) -> Any:
        """``array[start : start + lanes]``."""
        vector = Vector(array.dtype, lanes)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointer = _pointer(context, builder, array, args[0], args[1], lanes)
            wide = context.get_value_type(vector).as_pointer()
            return builder.load(builder.bitcast(pointer, wide), align=1)

        return vector(array, types.intp), emit

    return load


load4, load, load16, load32, load64, load256 = map(_loader, (4, LANES, 16, 32, 64, 256))


@intrinsic
def store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """``array[start : start + lanes] = vector``."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, args[0], args[1], vector.lanes)
        builder.store(args[2], builder.bitcast(pointer, args[2].type.as_pointer()), align=1)

    return (types.void(array, types.intp, vector), emit) if array.dtype == vector.dtype else None


def _gather(context: Any, builder: Any, kinds: Any, args: Any, start: Any, offset: Any) -> Any:
    array, indices = kinds[:2]
    first = _pointer(context, builder, indices, args[1], start, LANES)
    elements = []
    for lane in range(LANES):
        index = builder.load(builder.gep(first, [_I32(lane)]))
        index = builder.add(context.cast(builder, index, indices.dtype, types.intp), offset)
        elements.append(builder.load(_pointer(context, builder, array, args[0], index, 1)))
    return _assemble(builder, elements)


@intrinsic
def gather(typing: Any, array: Any, indices: Any, start: Any) -> Any:
    """``array[indices[start : start + LANES]]``."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _gather(context, builder, signature.args, args, args[2], args[2].type(0))

    return Vector(array.dtype, LANES)(array, indices, types.intp), emit


@intrinsic
def gather_across(typing: Any, array: Any, starts: Any, offset: Any) -> Any:
    """``array.flat[starts[:LANES] + offset]``."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _gather(context, builder, signature.args, args, args[2].type(0), args[2])

    return Vector(array.dtype, LANES)(array, starts, types.intp), emit


@intrinsic
def as_floats(typing: Any, vector: Any) -> Any:
    """Integers below 2³¹ as floats."""
    floats = Vector(types.float64, vector.lanes)
    return floats(vector), lambda context, builder, _, args: builder.sitofp(
        args[0], context.get_value_type(floats)
    )


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """``value`` in every lane."""
    vector = Vector(value, LANES)
    return vector(value), lambda context, builder, _, args: _broadcast(
        context, builder, args[0], value, vector
    )


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1, ..., ``LANES - 1``."""
    return Vector(types.uint32, LANES)(), lambda *_: ir.VectorType(_I32, LANES)(list(range(LANES)))


@intrinsic
def pack4(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four floats as one vector."""
    signature = Vector(types.float64, 4)(*[types.float64] * 4)
    return signature, lambda context, builder, _, args: _assemble(builder, list(args))


@intrinsic
def lane(typing: Any, vector: Any, index: Any) -> Any:
    """``vector[index]``."""
    return vector.dtype(vector, index), lambda context, builder, _, args: builder.extract_element(
        *args
    )


@intrinsic
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    """``a`` in the lanes of ``mask`` and ``b`` in the others; one of them may be a scalar."""
    vector: Any = _common(a, b)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = _broadcast(context, builder, args[1], a, vector)
        return builder.select(args[0], chosen, _broadcast(context, builder, args[2], b, vector))

    return vector(mask, a, b), emit


def _reduction(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def reduce(typing: Any, vector: Any) -> Any:
        """Combine the lanes by halving, an order that is the same on every processor."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = args[0]
            while half := value.type.count // 2:
                low = _shuffle(builder, value, list(range(half)))
                high = _shuffle(builder, value, list(range(half, 2 * half)))
                value = combine(builder, vector.dtype, low, high)
            return builder.extract_element(value, _I32(0))

        return vector.dtype(vector), emit

    return reduce


total, largest, smallest = _reduction(_ADD), _reduction(_choice(">")), _reduction(_choice("<"))


@intrinsic
def running_totals(typing: Any, vector: Any) -> Any:
    """In each lane, the sum of the lanes up to it, added in the same order on every processor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, step, lanes = args[0], 1, vector.lanes
        while step < lanes:
            earlier = ir.VectorType(_I32, lanes)(list(range(lanes - step, 2 * lanes - step)))
            value = builder.fadd(value, builder.shuffle_vector(value.type(None), value, earlier))
            step *= 2
        return value

    return vector(vector), emit


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start bringing ``array[index]`` into the cache. Any index is harmless."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        declared = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])

    return types.void(array, types.intp), emit


@intrinsic(prefer_literal=True)
def registers(typing: Any, count: Any) -> Any:
    """Room for a constant number of words, which stay out of memory if loops over them unroll."""
    return types.CPointer(types.uint64)(count), lambda context, builder, *_: builder.bitcast(
        cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(64), count.literal_value)),
        ir.IntType(64).as_pointer(),
    )


@intrinsic
def as_bits(typing: Any, mask: Any) -> Any:
    """A word whose bit i is lane i of the mask."""
    return types.uint64(mask), lambda context, builder, _, args: builder.zext(
        builder.bitcast(args[0], ir.IntType(mask.lanes)), ir.IntType(64)
    )


@intrinsic
def count_ones(typing: Any, word: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.uint64), lambda context, builder, _, args: builder.ctpop(args[0])


@intrinsic
def lowest_one(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit."""
    return types.int64(types.uint64), lambda context, builder, _, args: builder.cttz(
        args[0], cgutils.true_bit
    )


@intrinsic
def choose(typing: Any, condition: Any, a: Any, b: Any) -> Any:
    """``a if condition else b`` for scalars, without a branch that could be mispredicted."""
    kind = typing.unify_types(a, b)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        selection = builder.select(*args)
        selection.set_metadata("unpredictable", builder.module.add_metadata([]))
        return selection

    return kind(types.boolean, kind, kind), emit
