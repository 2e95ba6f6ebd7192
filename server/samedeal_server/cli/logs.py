"""Writes the log to standard error, as a line of text or of JSON for each record."""

import logging
from datetime import UTC, datetime

import msgspec

from samedeal_server.settings import Settings


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return msgspec.json.encode(fields).decode()


def start_logging(settings: Settings) -> None:
    """Sets up the log. Libraries stay at warnings, as lower levels show headers and stored data."""
    handler = logging.StreamHandler()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(_JsonFormatter() if settings.log_format == "json" else text)
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("samedeal_server").setLevel(settings.log_level.upper())
