"""Watches the free disk space, so that the last of it is kept for the races that are running."""

import asyncio
import logging
import shutil
from typing import Final

from samedeal_server.db.database import Database

logger = logging.getLogger(__name__)

_MEGABYTE: Final = 1_000_000


class Disk:
    def __init__(self, database: Database, folder: str | None, reserve_mb: int) -> None:
        self.free_bytes: int | None = None
        """The free space is unknown for PostgreSQL, unless a setting says where its disk is."""
        self._reserve = reserve_mb * _MEGABYTE
        self._folder = folder
        if self._folder is None and database.file:
            self._folder = str(database.file.path.resolve().parent)

    @property
    def is_nearly_full(self) -> bool:
        return self.free_bytes is not None and self.free_bytes < self._reserve

    async def measure(self) -> None:
        if self._folder is None:
            return
        was_nearly_full = self.is_nearly_full
        try:
            self.free_bytes = (await asyncio.to_thread(shutil.disk_usage, self._folder)).free
        except OSError as error:
            logger.warning("cannot measure the disk: %s", error)
            return
        if self.is_nearly_full and not was_nearly_full:
            megabytes = self.free_bytes // _MEGABYTE
            logger.warning("only %d MB are free in %s; refusing new races", megabytes, self._folder)
        elif was_nearly_full and not self.is_nearly_full:
            logger.info("the disk has room again; taking new races")
