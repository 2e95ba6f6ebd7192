"""A password in a URL is used as written, or refused with advice. No part of it is ever printed."""

import re
from urllib.parse import quote

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from redis.asyncio.connection import parse_url as parse_redis_url

from samedeal_server.common.urls import escape_password
from samedeal_server.db.database import parse_url
from samedeal_server.settings import BadSetting, read_settings
from tests.support.programs import installed
from tests.support.storage.contents import command
from tests.support.storage.databases import migrated
from tests.support.storage.postgresql import GUARDED_ROLE
from tests.support.storage.redis import Redis
from tests.support.storage.refusals import refusal
from tests.support.wire import eventually

pytestmark = pytest.mark.databases("sqlite")

PARTS = ("qqleft", "zzright", "7319")
SIGNS = [*"@/#?:%&=[]\\'\" +$℀é", "?password=", "&host=", "://"]
PASSWORDS = st.lists(st.sampled_from([*PARTS, *SIGNS]), min_size=1, max_size=7).map("".join)
AWKWARD = "qqleft@#:[ é%zzright"


def assert_no_part_in(text):
    assert not any(part in text for part in PARTS), text


def unless_refused(name, url):
    try:
        return getattr(read_settings({f"SAMEDEAL_{name.upper()}": url}), name)
    except BadSetting as error:
        assert_no_part_in(str(error))
        assert "%40" in str(error)  # noqa: PT017


@settings(derandomize=True, max_examples=500, deadline=None)
@given(PASSWORDS, st.sampled_from(["", ":5432"]), st.sampled_from(["", "?sslmode=disable"]))
def test_no_part_of_a_password_is_taken_for_anything_else(password, port, options):
    has_escape = re.search("%7319", password)
    if written := unless_refused("database", f"postgresql://sd:{password}@db{port}/sd{options}"):
        url = parse_url(written)
        assert (url.username, url.host, url.database) == ("sd", "db", "sd")
        assert has_escape or url.password == password
    if written := unless_refused("redis", f"redis://:{password}@cache{port}/0"):
        parsed = parse_redis_url(escape_password(written))
        assert (parsed["host"], parsed["db"]) == ("cache", 0)
        assert has_escape or parsed["password"] == password


@settings(derandomize=True, max_examples=500, deadline=None)
@given(PASSWORDS, st.sampled_from(["", "sd@"]), st.sampled_from(["db", "db:5432", "[::1]:5432"]))
def test_nor_is_any_part_of_one_that_is_given_as_an_option(password, user, host):
    place = f"{user}{host}/0?password=x{password.replace('&host=', '')}"
    if written := unless_refused("database", f"postgresql://{place}"):
        url = parse_url(written)
        assert_no_part_in(f"{url.username} {url.host} {url.port} {url.database}")
    if written := unless_refused("redis", f"redis://{place}"):
        assert_no_part_in(str(parse_redis_url(escape_password(written)) | {"password": None}))


@given(PASSWORDS)
@settings(derandomize=True, deadline=None)
def test_an_encoded_password_is_never_refused(password):
    assert parse_url(f"postgresql://sd:{quote(password, safe='')}@db/sd").password == password


@pytest.fixture
def guarded(postgresql):
    """`guarded(password)` gives a database's HOST:PORT/NAME, whose owner has that password."""
    postgresql.execute(f"CREATE ROLE {GUARDED_ROLE} LOGIN")
    place = postgresql.new_database(f"OWNER {GUARDED_ROLE}").partition("@")[2]

    def guarded(password):
        literal = psycopg.sql.Literal(password).as_string()
        postgresql.execute(f"ALTER ROLE {GUARDED_ROLE} PASSWORD {literal}")
        return place

    yield guarded
    postgresql.execute(f"DROP DATABASE {place.partition('/')[2]}")
    postgresql.execute(f"DROP ROLE {GUARDED_ROLE}")


async def test_postgresql_takes_a_password_as_it_was_pasted(guarded):
    for password in ("qqleft@zzright", "qqleft/?#zzright=", AWKWARD):
        url = migrated(f"postgresql://{GUARDED_ROLE}:{password}@{guarded(password)}")
        assert_no_part_in((await command("backup", "-", "--database", url)).stderr)


async def test_a_wrong_password_is_not_repeated(guarded):
    place = guarded("another")
    for url in (
        f"postgresql://{GUARDED_ROLE}:{AWKWARD}@{place}",
        f"postgresql://{GUARDED_ROLE}:qqleft@zzright/7319@{place}",
        f"postgresql://{GUARDED_ROLE}:qqleft%00zzright@{place}",
        f"postgresql://{GUARDED_ROLE}:qqleft\udcffzzright@{place}",
        f"postgresql:///{GUARDED_ROLE}:qqleft@{place}",
        f"postgresql://{GUARDED_ROLE}@{place}&password=qqleft",
        f"postgresql://{GUARDED_ROLE}@{place}?sslmode=disable?password=qqleft",
        f"postgresql://{GUARDED_ROLE}@{place}?password=qqleft@zzright",
        f"postgresql://{GUARDED_ROLE}@{place}?password=qqleft&zzright=7319",
    ):
        for name in ("serve", "backup", "copy to"):
            line = await refusal(name, url)
            assert_no_part_in(line)
            assert "%40" in line


@pytest.mark.parametrize(
    "arguments",
    ["URL", "serve URL", "backup URL", "restore URL", "verify URL", "copy a b URL", "player URL"],
)
async def test_a_url_in_the_wrong_place_is_not_repeated(arguments):
    url = "postgresql://sd:qqleft@zzright@127.0.0.1/sd"
    run = await command(*(url if word == "URL" else word for word in arguments.split()), status=2)
    assert_no_part_in(run.output)
    assert "--database URL" in run.output


async def test_help_shows_no_setting():
    environment = {"SAMEDEAL_DATABASE": f"postgresql://sd:{AWKWARD}@127.0.0.1/sd"}
    assert_no_part_in((await command("serve", "--help", env=environment)).output)


@pytest.mark.parametrize(
    ("options", "is_ready"),
    [
        (("--requirepass", "qqleft/?#zzright"), True),
        (("--requirepass", "another"), False),
        (("--rename-command", "HELLO", "", "--rename-command", "AUTH", ""), False),
    ],
    ids=["right", "wrong", "echoed"],
)
async def test_the_password_of_redis_works_and_is_never_logged(
    serve, postgresql, caplog, options, is_ready
):
    installed("redis-server")
    redis = Redis(*options)
    try:
        url = redis.url.replace("//", "//:qqleft/?#zzright@")
        server = await serve(postgresql.new_database(), redis=url)
        await eventually(lambda: server.journal.is_paused != is_ready)
        assert is_ready or "cannot use Redis" in caplog.text
        await server.stop()
    finally:
        redis.stop()
    assert_no_part_in(caplog.text)
