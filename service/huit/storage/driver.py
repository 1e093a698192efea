"""The few statements that every move runs go straight to the driver, since SQLAlchemy's way costs as much again.

It still compiles them, and pools the connections. Their rows are plain tuples.
"""

from functools import lru_cache, partial
from typing import Any

from sqlalchemy import ClauseElement, Connection, Dialect, exc

Values = dict[str, Any]


def run(connection: Connection, statement: ClauseElement, parameters: Values | list[Values] | None = None) -> Any:
    """Gives the driver's cursor. The statement must be a constant. An error is raised as SQLAlchemy would raise it."""
    dialect, pooled = connection.dialect, connection.connection
    sql, constants = _compiled(statement, dialect)
    try:
        cursor = pooled.cursor()
        if isinstance(parameters, list):
            cursor.executemany(sql, parameters)
        else:
            cursor.execute(sql, constants | parameters if parameters else ())
        return cursor
    except dialect.loaded_dbapi.Error as error:
        if is_lost := dialect.is_disconnect(error, pooled, None):
            connection.invalidate(error)
            connection.engine.pool.dispose()  # the idle ones went the same way
        wrap = partial(exc.DBAPIError.instance, connection_invalidated=is_lost, dialect=dialect)
        raise wrap(sql, None, error, dialect.loaded_dbapi.Error) from error


@lru_cache(maxsize=64)
def _compiled(statement: ClauseElement, dialect: Dialect) -> tuple[str, Values]:
    compiled = statement.compile(dialect=dialect)
    return compiled.string, {name: value for name, value in (compiled.params or {}).items() if value is not None}
