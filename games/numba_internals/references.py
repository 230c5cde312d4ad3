"""NamedTuples that compiled functions pass to each other by reference.

Numba passes a tuple as all its members, and a world has about a hundred pointers and sizes. Unpacking and
repacking those around every call is slow to compile.
"""

import hashlib
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, unbox

_OWN_MEMBERS = ("s", "marks")


class Reference(types.Type):  # type: ignore[misc]
    """Two addresses of a tuple's members: a thread's own `s` and `marks`, and the `rest`.

    They differ only for a world that was found by its address. Neither target changes during a call from
    Python, so LLVM is told that it may read a member whenever it likes.
    """

    def __init__(self, members: Any) -> None:
        self.members, self.instance_class = members, members.instance_class
        digest = hashlib.sha256(members.name.encode()).hexdigest()[:16]
        super().__init__(f"{self.instance_class.__name__}_{digest}")

    @property
    def key(self) -> Any:
        return self.members


def reference_to(value: Any) -> Reference:
    return Reference(types.BaseTuple.from_types([numba.typeof(member) for member in value], type(value)))


@register_model(Reference)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, [("own", types.intp), ("rest", types.intp)])


def members_at(context: Any, builder: Any, kind: Reference, address: Any) -> Any:
    """A pointer that LLVM knows it can read before a loop, even for a branch that may not be taken."""
    layout = context.get_value_type(kind.members)
    pointer = builder.inttoptr(address, layout.as_pointer())
    size = context.get_constant(types.int64, context.get_abi_sizeof(layout))
    pointer.set_metadata("dereferenceable", builder.module.add_metadata([size]))
    return pointer


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return dict(zip(kind.members.fields, kind.members, strict=True)).get(name)


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_member(context: Any, builder: Any, kind: Reference, value: Any, name: str) -> Any:
    index = kind.members.fields.index(name)
    members = members_at(context, builder, kind, builder.extract_value(value, int(name not in _OWN_MEMBERS)))
    member = builder.load(cgutils.gep_inbounds(builder, members, 0, index), align=1)
    member.set_metadata("invariant.load", builder.module.add_metadata([]))
    return impl_ret_borrowed(context, builder, kind.members[index], member)


@unbox(Reference)  # type: ignore[untyped-decorator]
def _unbox(kind: Reference, given: Any, c: Any) -> Any:
    """The members stay on the stack of the function that Python called."""
    members = c.unbox(kind.members, given)
    slot = cgutils.alloca_once_value(c.builder, members.value)
    address = c.builder.ptrtoint(slot, cgutils.intp_t)

    def release() -> None:
        if members.cleanup:
            members.cleanup()
        if c.context.enable_nrt:
            c.context.nrt.decref(c.builder, kind.members, c.builder.load(slot))

    reference = cgutils.make_anonymous_struct(c.builder, [address, address])
    return NativeValue(reference, members.is_error, release)
