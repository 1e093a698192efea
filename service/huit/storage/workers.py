"""Which workers are using the store, and ending the era in which they may write to it."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from huit.storage.admin.migrate import latest_revision
from huit.storage.database import Database, change_tables, hold_up_writes
from huit.storage.tables import eras, games, workers


class Worker(NamedTuple):
    """A row that a worker rewrites every few seconds. One that has been killed leaves it behind."""

    id: str
    name: str  # for the operator
    beats: int
    seen_at: int
    saw_a_jump: int  # 1 if its clock has just jumped


class Workers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Worker]:
        return [Worker(*row) for row in self._database.read(select(workers))]

    def save(self, worker: Worker) -> None:
        with self._database.transaction() as connection:
            if not self._database.is_sqlite:  # a worker is alive even while no standby confirms it
                connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
            if not connection.execute(update(workers).filter_by(id=worker.id).values(worker._asdict())).rowcount:
                connection.execute(insert(workers), worker._asdict())

    def forget(self, gone: list[Worker]) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(workers).where(workers.c.id.in_([worker.id for worker in gone])))

    def shut_out_all_others(self) -> None:
        """No process that has the store open now, but this one, can write to it again."""
        self._begin_an_era()

    def leave_games_to_the_copy(self) -> None:
        """The games that it has now take no more writes here, where their end would show the copy's cards."""
        self._begin_an_era(copied_up_to=self._database.read(select(func.max(games.c.created_at)))[0][0])

    def take_games_back(self) -> None:
        self._begin_an_era(copied_up_to=None)

    def _begin_an_era(self, **columns: int | None) -> None:
        def begin(connection: Connection) -> None:
            hold_up_writes(connection)
            connection.execute(update(eras).values(era=secrets.token_hex(8), **columns))

        change_tables(self._database, begin)
        self._database.enter_era(latest_revision())
