"""Reads that run so often, or are so large, that building and planning them would show."""

from collections.abc import Mapping
from typing import Any, Final, TypeVar

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    BindParameter,
    ColumnElement,
    Connection,
    Dialect,
    Executable,
    Result,
    ScalarSelect,
    SelectBase,
    bindparam,
    column,
    func,
    select,
    text,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType, TypeEngine

T = TypeVar("T")

BEFORE: Final = func.coalesce(bindparam("before", type_=BigInteger), (1 << 63) - 1)
"""Is the id that a list's page ends before. For the first page, the parameter is None."""


class PreparedRead:
    """A query that is made into text once for each kind of database, with its constants in it.

    Otherwise SQLAlchemy hashes the whole expression on each run, and passes each constant as a
    parameter, for which PostgreSQL often plans anew. Values are converted by their types, as usual.
    A row's fields are found by name. For a list of values, use `one_of`.
    """

    def __init__(self, query: SelectBase) -> None:
        self._query = query
        self._texts: dict[str, Executable] = {}

    def run(
        self, connection: Connection, values: Mapping[str, object]
    ) -> "Result[*tuple[Any, ...]]":
        dialect = connection.dialect
        if dialect.name not in self._texts:
            self._texts[dialect.name] = _as_text(self._query, type(dialect)(paramstyle="named"))  # type: ignore[call-arg]
        return connection.execute(self._texts[dialect.name], values)


def _as_text(query: SelectBase, dialect: Dialect) -> Executable:
    parameters: dict[str, BindParameter[Any]] = {}

    class Compiler(dialect.statement_compiler):  # type: ignore[name-defined,misc]
        def visit_bindparam(self, bound: BindParameter[Any], **options: Any) -> str:
            if not bound.required:
                constant: str = super().visit_bindparam(bound, **options | {"literal_binds": True})
                return constant.replace(":", r"\:")
            if bound.key not in parameters or not isinstance(bound.type, NullType):
                parameters[bound.key] = bindparam(bound.key, type_=bound.type)
            return f":{bound.key}"

    sql = text(Compiler(dialect, query).string).bindparams(*parameters.values())
    return sql.columns(*(column(each.name, each.type) for each in query.subquery().c))


def opaque(name: str, type_: TypeEngine[T] | type[TypeEngine[T]]) -> ScalarSelect[T]:
    """Is a parameter that PostgreSQL cannot see while it plans, and so does not plan anew for."""
    return select(bindparam(name, type_=type_)).scalar_subquery()


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


def one_of(value: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Is `IN` for the list in a parameter. The statement is the same for a list of any length."""
    as_list = JSON().with_variant(ARRAY(value.type), "postgresql")
    return _OneOf(value, bindparam(name, type_=as_list))


@compiles(_OneOf, "sqlite")
def _in_json(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    value, listed = (compiler.process(each, **options) for each in element.clauses)
    return f"{value} IN (SELECT value FROM json_each({listed}))"


@compiles(_OneOf, "postgresql")
def _in_array(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    """The subquery makes the list opaque."""
    value, listed = (compiler.process(each, **options) for each in element.clauses)
    return f"{value} = ANY (ARRAY(SELECT unnest({listed})))"
