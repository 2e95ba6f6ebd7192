"""The operator's settings. Each field is also the variable `SAMEDEAL_<FIELD>`."""

import difflib
import ipaddress
import math
import re
import unicodedata
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import force_setattr
from redis.asyncio import ConnectionPool
from redis.exceptions import RedisError
from yarl import URL

from samedeal_server.common.urls import ESCAPES, escape_password, may_hold_password
from samedeal_server.common.web_addresses import clean_link, clean_origin
from samedeal_server.db.database import StorageError, parse_url

VERSION: Final = version("samedeal")
PREFIX: Final = "SAMEDEAL_"
MAX_SITE_NAME: Final = 40
MAX_NOTICE: Final = 300
# The terminal client may run in the same shell, with these variables set.
_CLIENT_SETTINGS: Final = ("server", "name", "home", "notation")
_SWITCH: Final = {"on": True, "yes": True, "off": False, "no": False}
# Kubernetes sets these in every pod, for each Service whose name begins with "samedeal".
_SERVICE_VARIABLE: Final = re.compile(
    r"\w+_(SERVICE_(HOST|PORT(_\w+)?)=|PORT=(tcp|udp|sctp)://"
    r"|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?=)"
)

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


class BadSetting(Exception):
    pass


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8080
    database: str = "sqlite:///samedeal.db"
    redis: str | None = None
    workers: Annotated[int, Meta(ge=1, le=256)] = 1
    public_url: Annotated[str, Meta(pattern=r"^https?://[^/?#\s]+(/[^?#\s]*)?$")] | None = None
    site_name: str = "Samedeal"
    notice: str | None = None
    contact_url: str | None = None
    privacy_url: str | None = None
    private: bool = False
    allowed_origins: str = ""
    lan_links: bool = True
    trusted_proxies: str = ""
    countdown: Annotated[float, Meta(ge=0, le=60)] = 3
    heartbeat: Annotated[float, Meta(gt=0, le=600)] = 15
    rate_limits: bool = True
    fair_play: bool = True
    pool_size: Annotated[int, Meta(ge=1, le=10_000)] = 30
    max_sockets: Annotated[int, Meta(ge=1)] = 25_000
    max_rooms: Annotated[int, Meta(ge=1)] = 50_000
    disk_reserve_mb: Annotated[int, Meta(ge=0)] = 100
    disk_folder: str | None = None
    backup_folder: str | None = None
    backup_keep: Annotated[int, Meta(ge=0, le=1000)] = 7
    backup_hours: Annotated[float, Meta(ge=0.001, le=720)] = 24
    metrics_host: str = "127.0.0.1"
    metrics_port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"

    def __post_init__(self) -> None:
        self.proxy_networks()
        self.origins()
        URL(self.public_url or "")
        force_setattr(self, "site_name", _one_line(self.site_name, MAX_SITE_NAME))
        force_setattr(self, "notice", self.notice and _one_line(self.notice, MAX_NOTICE))
        force_setattr(self, "contact_url", self.contact_url and clean_link(self.contact_url))
        force_setattr(self, "privacy_url", self.privacy_url and clean_link(self.privacy_url))
        if self.redis:
            _check_redis_url(self.redis)
        if self.disk_folder and not Path(self.disk_folder).is_dir():
            raise ValueError("there is no such folder")

    def backup_path(self) -> Path | None:
        """Returns None if automatic backups are off."""
        if self.backup_folder and self.backup_keep:
            return Path(self.backup_folder).expanduser().absolute()
        return None

    def backup_days(self) -> int | None:
        """Returns how long an automatic backup is kept, or None if there are none."""
        return math.ceil(self.backup_keep * self.backup_hours / 24) if self.backup_path() else None

    def proxy_networks(self) -> list[Network]:
        written = self.trusted_proxies.replace(",", " ").split()
        return [ipaddress.ip_network(network, strict=False) for network in written]

    def origins(self) -> frozenset[str]:
        return frozenset(map(clean_origin, self.allowed_origins.replace(",", " ").split()))


def read_settings(environment: Mapping[str, str], **options: str | None) -> Settings:
    """Reads the settings. Command-line `options` win, and an empty value counts as unset."""
    written = {
        name.removeprefix(PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(PREFIX) and not _SERVICE_VARIABLE.match(f"{name}={value}")
    }
    written |= {name: value for name, value in options.items() if value is not None}
    return Settings(
        **{
            name: _checked(name, value.strip())
            for name, value in written.items()
            if value.strip() and name not in _CLIENT_SETTINGS
        }
    )


def _one_line(written: str, longest: int) -> str:
    text = " ".join(written.split())
    if not 0 < len(text) <= longest or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise ValueError(f"it is plain text of up to {longest} characters")
    return text


def _check_redis_url(url: str) -> None:
    try:
        pool = ConnectionPool.from_url(escape_password(url))
        pool.make_connection()  # type: ignore[no-untyped-call]  # It does not connect yet.
    except (ValueError, TypeError, RedisError):  # Their text may quote a part of the password.
        raise ValueError(f"it is a URL such as redis://:PASSWORD@HOST:6379; {ESCAPES}") from None


def _checked(name: str, written: str) -> Any:
    variable = PREFIX + name.upper()
    types = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    if name not in types:
        similar = difflib.get_close_matches(name, types, n=1)
        advice = f"did you mean {PREFIX}{similar[0].upper()}?" if similar else "unset it"
        raise BadSetting(f"{variable} is not a setting; {advice}")
    if name == "database":  # Its value may hold a password, so it is not repeated.
        try:
            parse_url(written)
        except StorageError as error:
            raise BadSetting(f"{variable} is wrong: {error}") from None
    kind = msgspec.inspect.type_info(types[name])
    is_switch = isinstance(kind, msgspec.inspect.BoolType)
    is_choice = isinstance(kind, msgspec.inspect.LiteralType)
    value = written.lower() if is_switch or is_choice else written
    try:
        settings = msgspec.convert(
            {name: _SWITCH.get(value, value) if is_switch else value}, Settings, strict=False
        )
    except msgspec.ValidationError as error:
        reason = str(error).partition(" - at ")[0]
        if name == "public_url":
            reason = "it is an address such as https://example.org/solitaire"
        elif is_switch:
            reason = "it is on or off"
        elif isinstance(kind, msgspec.inspect.LiteralType):
            reason = f"it is one of {', '.join(map(str, kind.values))}"
        shown = repr(written)
        if name == "redis" or "@" in written or may_hold_password(written):
            shown, reason = "that", reason.replace(shown, "it")
        raise BadSetting(f"{variable} cannot be {shown}: {reason}") from None
    return getattr(settings, name)
