"""Says in words which values a type allows, for the sentence that refuses another."""

from msgspec import inspect


def described(info: inspect.Type) -> str:
    """Returns a phrase that can follow "must be"."""
    match info:
        case inspect.Metadata():
            return (info.extra_json_schema or {}).get("description") or described(info.type)
        case inspect.UnionType():
            choices = (described(t) for t in info.types if not isinstance(t, inspect.NoneType))
            return " or ".join(dict.fromkeys(choices))
        case inspect.IntType():
            return f"a whole number{_range(info.ge, info.le)}"
        case inspect.FloatType():
            return f"a number{_range(info.ge, info.le)}"
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, info.values))}"
        case inspect.StrType():
            length = _range(info.min_length, info.max_length)
            return f"text, with a length{length}" if length else "text"
        case inspect.CollectionType():
            length = _range(info.min_length, info.max_length)
            return f"a list, with a length{length}" if length else "a list"
        case inspect.DateType():
            return "a date that exists, written as YYYY-MM-DD"
        case inspect.DateTimeType():
            return "a date and time with its timezone, such as 2026-12-24T18:00:00Z"
    return "a JSON object"


def _range(least: float | None, most: float | None) -> str:
    if least is None:
        return "" if most is None else f" of at most {most:,}"
    return f" of at least {least:,}" if most is None else f" from {least:,} to {most:,}"
