"""Named tuples of arrays, passed to inlined functions by their address.

numba passes a tuple as all its parts, and a workspace has about 450. Once the call is inlined the
machine code is the same either way, but the address takes far less compiling.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import lower_cast, lower_getattr_generic, models, register_model

from ensembles.kernels.support.vectors import intrinsic

# A variable that may hold either of two references keeps both tuples out of registers. The grower
# has such variables for `Points`, which this leaves as plain values.
_FEWEST_ARRAYS = 5


class Reference(types.Type):
    """The numba type of a named tuple's address. It gives the tuple's fields, or the tuple."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == self.target else None

    def unify(self, typing: Any, other: Any) -> Any:
        return other if other == self.target else None


def referred(kind: Any) -> Any:
    """The type of a reference, if ``kind`` is a named tuple of many arrays; else ``kind``."""
    is_bulky = (
        isinstance(kind, types.BaseNamedTuple)
        and sum(isinstance(part, types.Array) for part in kind.types) >= _FEWEST_ARRAYS  # type: ignore[attr-defined]
    )
    return Reference(kind) if is_bulky else kind


def dereferenced(kind: Any) -> Any:
    """The reverse of `referred`."""
    return kind.target if isinstance(kind, Reference) else kind


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@templates.infer_getattr
class _FieldTyping(templates.AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:  # type: ignore[override]
        target = reference.target
        return referred(target[target.fields.index(name)]) if name in target.fields else None


@lower_getattr_generic(Reference)
def _field(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    position = reference.target.fields.index(name)
    field = cgutils.gep_inbounds(builder, address, 0, position)
    return (
        field
        if isinstance(referred(reference.target[position]), Reference)
        else builder.load(field)
    )


@lower_cast(Reference, types.BaseNamedTuple)
def _load(context: Any, builder: Any, given: Any, wanted: Any, address: Any) -> Any:
    return builder.load(address)


@lower_cast(types.BaseNamedTuple, Reference)
def _store(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return cgutils.alloca_once_value(builder, value)


@intrinsic
def by_reference(typing: Any, kind: Any) -> Any:
    """Take a tuple's address once, for a kernel that makes many calls with it."""
    return Reference(kind)(Reference(kind)), lambda context, builder, _, args: args[0]
