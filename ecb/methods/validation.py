"""Checking the values of a YAML description against their types, with errors that say what is wanted."""

import sys
from collections.abc import Collection, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, inspect

from ecb.errors import InputError, unknown

T = TypeVar("T")

Count = Annotated[int, Meta(ge=1)]
Whole = Annotated[int, Meta(ge=0)]
Positive = Annotated[float, Meta(gt=0, le=sys.float_info.max)]


def checked(value: object, kind: Any, name: str) -> Any:
    """`value` as the type `kind`. Text never passes for a number, nor a number for a flag."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise InputError(f"{name} must be {_describe(inspect.type_info(kind))}, not {value!r}") from None


def build(record: type[T], values: Mapping[str, Any], group: str, keys: Collection[str] = ()) -> T:
    """A dataclass from checked values. `keys`, if given, are the only fields that may be set."""
    info = inspect.type_info(record)
    assert isinstance(info, inspect.DataclassType)
    keys = keys or [field.name for field in info.fields]
    for key in values:
        if key not in keys:
            raise unknown(f"{group} key", key, keys)
    for field in info.fields:
        if field.required and field.name not in values:
            raise InputError(f"{group}.{field.name} is missing; set it to {_describe(field.type)}")
    kinds = record.__annotations__
    return record(**{key: checked(value, kinds[key], f"{group}.{key}") for key, value in values.items()})


def _describe(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType(types=types):
            return " or ".join(map(_describe, types))
        case inspect.LiteralType(values=values):
            return " or ".join(map(str, values))
        case inspect.IntType(ge=low):
            return "a whole number" if low is None else f"a whole number from {low}"
        case inspect.FloatType(gt=low):
            return "a number" if low is None else f"a number above {low}"
        case inspect.ListType(item_type=item) if not isinstance(item, inspect.AnyType):
            return f"a list (each item {_describe(item)})"
        case inspect.DictType(value_type=item) if not isinstance(item, inspect.AnyType):
            return f"a mapping (each value {_describe(item)})"
    plain = {inspect.BoolType: "true or false", inspect.StrType: "text", inspect.NoneType: "null"}
    return (plain | {inspect.ListType: "a list"}).get(type(kind), "a mapping")
