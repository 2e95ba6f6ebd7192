"""Watches the free disk space, so that the last of it is kept for the races that are running."""

import asyncio
import logging
import shutil
from typing import Final

from sqlalchemy import Connection

from samedeal_server.db.database import Database

logger = logging.getLogger(__name__)

MEGABYTE: Final = 1_000_000


class Disk:
    def __init__(self, database: Database, folder: str | None, reserve_mb: int) -> None:
        self.free_bytes: int | None = None
        """The free space is unknown for PostgreSQL, unless a setting says where its disk is."""
        self.total_bytes = 0
        self.reserve_bytes = reserve_mb * MEGABYTE
        self._folder = folder
        if self._folder is None and database.file:
            self._folder = str(database.file.path.resolve().parent)

    @property
    def is_nearly_full(self) -> bool:
        return self.free_bytes is not None and self.free_bytes < self.reserve_bytes

    async def measure(self) -> None:
        if self._folder is None:
            return
        was_nearly_full = self.is_nearly_full
        try:
            usage = await asyncio.to_thread(shutil.disk_usage, self._folder)
        except OSError as error:
            logger.warning("cannot measure the disk: %s", error)
            return
        self.free_bytes, self.total_bytes = usage.free, usage.total
        if self.is_nearly_full and not was_nearly_full:
            megabytes = self.free_bytes // MEGABYTE
            logger.warning("only %d MB are free in %s; refusing new races", megabytes, self._folder)
        elif was_nearly_full and not self.is_nearly_full:
            logger.info("the disk has room again; taking new races")


def database_bytes(connection: Connection) -> int:
    query = (
        "SELECT pg_database_size(current_database())"
        if connection.dialect.name == "postgresql"
        else "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    )
    return int(connection.exec_driver_sql(query).scalar_one())
