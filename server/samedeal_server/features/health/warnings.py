"""Finds what looks wrong, and says each thing with its remedy."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from yarl import URL

from samedeal_engine.rules import GAMES
from samedeal_server.db.disk import MEGABYTE, Disk
from samedeal_server.features.backups.folder import backups_in
from samedeal_server.features.backups.rules import BackupState
from samedeal_server.features.backups.service import RETRY_MINUTES
from samedeal_server.features.deals.solver_likeness import FC_SOLVE
from samedeal_server.features.health.queries import StoredHealth
from samedeal_server.features.health.views import BackupStatus, HealthWarning
from samedeal_server.settings import Settings
from samedeal_server.web.addresses import Address, parse_address

MOUNTS: Final = Path("/proc/self/mountinfo")
_LOW_DISK_RESERVES: Final = 5
_LOCAL_NAME: Final = re.compile(r"[^.]*|.*\.(localhost|local|lan|internal|home\.arpa)")

NO_BACKUPS: Final = HealthWarning(
    "no_backups",
    "No backups are made automatically.",
    "Set SAMEDEAL_BACKUP_FOLDER to a folder for them, and SAMEDEAL_BACKUP_KEEP to 1 or more.",
)


def of_settings(settings: Settings) -> Iterator[HealthWarning]:
    if not settings.rate_limits:
        yield HealthWarning(
            "rate_limits_off",
            "Rate limits are off, so one visitor can flood the site or guess passwords.",
            "Remove SAMEDEAL_RATE_LIMITS=off.",
        )
    if any(network.prefixlen == 0 for network in settings.proxy_networks()):
        yield HealthWarning(
            "everyone_trusted",
            "Every address is trusted as a proxy, so visitors can forge theirs and evade limits.",
            "Put only your proxy's address in SAMEDEAL_TRUSTED_PROXIES.",
        )
    if settings.private and settings.allowed_origins:
        yield HealthWarning(
            "origins_ignored",
            "The site is private, so the allowed origins cannot read anything.",
            "Remove SAMEDEAL_ALLOWED_ORIGINS.",
        )
    if settings.private and not settings.public_url:
        yield HealthWarning(
            "no_public_url",
            "The site has no public address, so the command line cannot print a whole invitation.",
            "Set SAMEDEAL_PUBLIC_URL to the address that players use.",
        )
    if not settings.fair_play:
        yield HealthWarning(
            "fair_play_off",
            "Fair play is off, so wins that are too fast for a person reach the leaderboards.",
            "Remove SAMEDEAL_FAIR_PLAY=off.",
        )
    elif not shutil.which(FC_SOLVE):
        yield HealthWarning(
            "no_fc_solve",
            "fc-solve is not installed, so wins that were copied from it are not flagged.",
            "Install it on the server. Debian's package is freecell-solver-bin.",
        )


def of_disk(disk: Disk) -> Iterator[HealthWarning]:
    if disk.free_bytes is None:
        yield HealthWarning(
            "disk_unknown",
            "The database's disk is not watched, so it could fill up in the middle of races.",
            "If the server can see that disk, set SAMEDEAL_DISK_FOLDER to a folder on it.",
        )
    elif disk.free_bytes < _LOW_DISK_RESERVES * disk.reserve_bytes:
        reserve = f"{disk.reserve_bytes // MEGABYTE:,} MB"
        yield HealthWarning(
            "disk_low",
            f"New races are refused, because less than {reserve} is free on the disk."
            if disk.is_nearly_full
            else f"The disk is nearly full. New races will be refused when {reserve} is left.",
            "Make room on the database's disk, or move the backups to another.",
        )


def of_backup_folder(folder: Path | None, state: BackupState | None) -> Iterator[HealthWarning]:
    if folder is None:
        yield NO_BACKUPS
        return
    own_id = state.database_id if state else None
    others = [name for name in backups_in(folder) if name.database_id != own_id]
    if state and others and others[0].made_at > state.first_tried_at:
        # To restore one of these would lose the site a second time.
        yield HealthWarning(
            "other_backups",
            "The backup folder holds backups of a database that was started after this one, as "
            "happens when someone joins the empty site before a restore.",
            f"If this site is as it should be, delete {folder}/*-{others[-1].database_id}.backup.",
        )
    elif others:
        yield HealthWarning(
            "other_backups",
            f"The backup folder holds backups of another database, the newest from "
            f"{others[-1].made_at:%Y-%m-%d}. This site may have lost its data and started afresh.",
            f"If so, restore {folder / str(others[-1])}. If not, move or delete those backups, "
            "which are never deleted automatically.",
        )
    with suppress(OSError):
        # Docker and Podman give a volume that has no name 64 random digits instead.
        unnamed = rf"/volumes/[0-9a-f]{{64}}/_data {re.escape(str(folder))} "
        if re.search(unnamed, MOUNTS.read_text(errors="replace")):
            yield HealthWarning(
                "unnamed_volume",
                "The backups are in a volume with no name, which a new container will not find.",
                f"Use the current docker-compose.yml, or add -v samedeal-backups:{folder} to "
                "docker run.",
            )


def of_proxy(untrusted: Address | None) -> Iterator[HealthWarning]:
    if untrusted:
        yield HealthWarning(
            "untrusted_proxy",
            f"Requests have come through a proxy at {untrusted} that is not trusted, so all the "
            "players behind it share one address's rate limits.",
            "If that proxy is yours, add its address to SAMEDEAL_TRUSTED_PROXIES.",
        )


def of_address(settings: Settings, in_use: URL) -> Iterator[HealthWarning]:
    """Checks the address at which the moderator's browser has reached the site."""
    public = URL(settings.public_url) if settings.public_url else in_use
    # A host may well look at the console through a tunnel, or from the same network.
    is_same = (public.scheme, public.host, public.port) == (in_use.scheme, in_use.host, in_use.port)
    if not is_same and (_is_public(in_use) or not _is_public(public)):
        yield HealthWarning(
            "public_url_differs",
            f"You are at {in_use.origin()}, but shared links lead to {public.origin()}.",
            "If that is not where players should go, correct SAMEDEAL_PUBLIC_URL.",
        )
    if any(url.scheme == "http" and _is_public(url) for url in (public, in_use)):
        yield HealthWarning(
            "plain_http",
            "The site is public over plain HTTP, so passwords and cookies can be read on the way.",
            "Serve it over HTTPS. With Compose, set DOMAIN and COMPOSE_PROFILES=https in .env.",
        )


def of_stored(stored: StoredHealth, backup: BackupStatus) -> Iterator[HealthWarning]:
    if stored.backup and backup.state == "failed":
        yield HealthWarning(
            "backup_failed",
            f"The last backup failed: {stored.backup.error}.",
            f"Remove the cause. It is tried again every {RETRY_MINUTES} minutes, and at a restart.",
        )
    if backup.state == "overdue":
        yield HealthWarning(
            "backup_overdue",
            "The backup is hours late.",
            "Look in the server's log for restarts, and check that the server has CPU to spare.",
        )
    if stored.pending_hooks:
        yield HealthWarning(
            "pending_hooks",
            f"Races whose points or ratings are still not counted: {stored.pending_hooks:,}.",
            "They are tried again every 10 seconds. If this stays, the server's log has the cause.",
        )
    if empty := [rules.name for rules in GAMES.values() if not stored.pooled[rules.id]]:
        yield HealthWarning(
            "pool_empty",
            f"No deals are ready for {', '.join(empty)}, so new races wait for the solver.",
            "That is usual after a first start or a restore. If it lasts, give it more CPU.",
        )


def _is_public(url: URL) -> bool:
    address = parse_address(url.host)
    return address.is_global if address else not _LOCAL_NAME.fullmatch(url.host or "")
