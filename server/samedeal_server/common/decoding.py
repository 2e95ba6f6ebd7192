"""Decodes frames, bodies and queries, and refuses bad ones with a sentence that names the field.

msgspec does the validation. Its error says where the fault is, and the sentence is then made from
the type that belongs there, so good input costs nothing extra.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Final, TypeVar, cast

import msgspec
from msgspec import inspect

from samedeal_input import clean_date, clean_number, plain_text
from samedeal_server.common.descriptions import described
from samedeal_server.common.errors import ApiError

T = TypeVar("T")

_PATH: Final = re.compile(r" - at `\$([\w.\[\]]*)`$")
_MISSING: Final = re.compile(r"Object missing required field `(\w+)`")
_MAX_SHOWN: Final = 40

_type_info: Final = cache(inspect.type_info)


def decoded_frame(text: str, decoder: msgspec.json.Decoder[T]) -> T:
    """Decodes a frame. Unknown fields are ignored, so that newer clients can still connect."""
    try:
        return decoder.decode(text)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return cast(T, _converted(_parsed(text, "the message"), decoder.type, "the message"))


def decoded_body(body: bytes, type_: Any) -> object:
    """Decodes a body. An unknown field is refused, since its sender expects it to take effect."""
    value = _parsed(body, "the body")
    for complaint in _unknown_fields(value, _type_info(type_), ""):
        raise ApiError("bad_request", complaint)
    return _converted(value, type_, "the body")


def decoded_query(query: Mapping[str, str], type_: Any) -> object:
    """Decodes a query. Unknown parameters are ignored, since chat apps add their own to links."""
    given: dict[str, object] = {}
    for name, info in _fields(_type_info(type_)).items():
        if text := plain_text(query.get(name, "")):
            if not text.isprintable():
                raise ApiError("bad_request", f"{name!r} cannot hold a control character")
            given[name] = _as_typed(text, info)
    return _converted(given, type_, "the query", strict=False)


def _as_typed(text: str, info: inspect.Type) -> object:
    match _choices(info)[0]:
        case inspect.IntType() if (number := clean_number(text)) is not None:
            return number
        case inspect.DateType():
            return clean_date(text) or text
    return text


def _parsed(text: bytes | str, whole: str) -> object:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise ApiError("bad_request", f"{whole} is nested too deeply") from None
    except msgspec.ValidationError:
        raise ApiError("bad_request", f"{whole} holds a number that is too large") from None
    except (msgspec.DecodeError, UnicodeError):
        raise ApiError("bad_request", f"{whole} is not valid JSON in UTF-8") from None


def _converted(value: object, type_: Any, whole: str, *, strict: bool = True) -> object:
    try:
        return msgspec.convert(value, type_, strict=strict)
    except msgspec.ValidationError as error:
        raise ApiError("bad_request", _explained(error, value, _type_info(type_), whole)) from None


def _explained(error: Exception, value: Any, info: inspect.Type, whole: str) -> str:
    if error.__cause__:  # A struct's own check has raised it, in its own words.
        return str(error.__cause__)
    path = found[1] if (found := _PATH.search(str(error))) else ""
    if missing := _MISSING.match(str(error)):
        return f"{whole} needs the field {f'{path}.{missing[1]}'.lstrip('.')!r}"
    for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        step = name or int(index)
        info, value = _inside(info, value, step) or inspect.AnyType(), value[step]
    field = re.sub(r"\[\d+\]", "", path).lstrip(".")
    subject = f"{'each of ' if path.endswith(']') else ''}{field!r}" if field else whole
    return f"{subject} must be {described(info)}{_instead(value)}"


def _instead(value: object) -> str:
    """Returns ", not 5" for a number. Text is not repeated, since it may be a misplaced secret."""
    is_short_number = type(value) in (int, float) and len(str(value)) <= _MAX_SHOWN
    return f", not {value:,}" if is_short_number else ""


def _unknown_fields(value: object, info: inspect.Type, path: str) -> Iterator[str]:
    if isinstance(value, list) and (item_info := _inside(info, value, 0)):
        for item in value:
            yield from _unknown_fields(item, item_info, path)
    elif isinstance(value, dict) and (struct := _struct_for(info, value)):
        for name, item in value.items():
            if field_info := _inside(info, value, name):
                yield from _unknown_fields(item, field_info, f"{path}{name}.")
            else:
                known = ", ".join(path + each for each in _fields(struct))
                advice = f"the fields are {known}" if known else "this request takes none"
                yield f"there is no field {path + name[:_MAX_SHOWN]!r}; {advice}"


def _inside(info: inspect.Type, value: Any, step: str | int) -> inspect.Type | None:
    """Returns the type of one field or item of a value."""
    choices = _choices(info)
    if isinstance(step, int):
        return next((t.item_type for t in choices if isinstance(t, inspect.CollectionType)), None)
    structs = [each for each in choices if isinstance(each, inspect.StructType)]
    if tags := tuple(each.tag for each in structs if each.tag_field == step):
        return inspect.LiteralType(tags)
    struct = _struct_for(info, value)
    return _fields(struct).get(step) if struct else None


def _struct_for(info: inspect.Type, value: Mapping[str, object]) -> inspect.StructType | None:
    structs = (each for each in _choices(info) if isinstance(each, inspect.StructType))
    return next((s for s in structs if not s.tag_field or value.get(s.tag_field) == s.tag), None)


def _choices(info: inspect.Type) -> list[inspect.Type]:
    match info:
        case inspect.Metadata():
            return _choices(info.type)
        case inspect.UnionType():
            return [choice for each in info.types for choice in _choices(each)]
    return [info]


def _fields(info: inspect.Type) -> dict[str, inspect.Type]:
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field.type for field in info.fields}
