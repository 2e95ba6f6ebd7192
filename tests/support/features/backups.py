"""Looking at a server's automatic backups and at its health."""

from samedeal_server.common.metrics import Metrics
from samedeal_server.features.backups.service import Backups


def files_in(folder):
    """Names all but the lock, which stays."""
    return sorted(path.name for path in folder.iterdir() if path.name != ".samedeal-lock")


async def look(server):
    """Has the server make a backup if one is due, after any that it is making."""
    await server.services[Backups].make_if_due()


def gauge(server, name):
    return server.services[Metrics].registry.get_sample_value(f"samedeal_backup_{name}")


async def guest_moderator(server):
    guest = await server.guest("North")
    await server.sql("UPDATE players SET moderator_since = created_at WHERE id = :id", id=guest.id)
    return guest


async def health(server, moderator, **options):
    return await server.get("/api/moderation/health", by=moderator, **options)


async def warnings(server, moderator, **options):
    """Maps each code to its text, but for the two that depend on what this machine has."""
    found = (await health(server, moderator, **options))["warnings"]
    texts = {warning["code"]: f"{warning['problem']} {warning['remedy']}" for warning in found}
    return {
        code: text for code, text in texts.items() if code not in ("no_fc_solve", "disk_unknown")
    }
