"""What Docker Compose makes of `.env`. This needs no container engine."""

import json
import shutil

import pytest

from samedeal_server.settings import Settings
from tests.support.process import environment
from tests.support.programs import CHECKOUT, installed, run

NODES = ("server", "server2", "server3")


@pytest.fixture
def services(tmp_path):
    shutil.copy(CHECKOUT / "docker-compose.yml", tmp_path)

    def services(**variables):
        lines = (f"{name}='{value}'\n" for name, value in variables.items())
        (tmp_path / ".env").write_text("".join(lines))
        config = (installed("docker-compose"), "--profile=cluster", "config", "--format=json")
        return json.loads(run(*config, cwd=tmp_path, env=environment()))["services"]

    return services


def test_every_setting_reaches_every_node(services):
    names = set(Settings.__struct_fields__) - {"host", "port"}
    written = {f"SAMEDEAL_{name.upper()}": f"a://{name}:b@c/#?" for name in names}
    found = services(**written)
    for node in NODES:
        assert written.items() <= found[node]["environment"].items()


@pytest.mark.parametrize("variables", [{}, {"SAMEDEAL_DATABASE": ""}])
def test_the_database_is_the_bundled_one_by_default(services, variables):
    found = services(**variables)["server"]["environment"]
    assert found["SAMEDEAL_DATABASE"] == "postgresql://samedeal@/samedeal?host=/run/postgresql"


@pytest.mark.parametrize(
    ("variables", "published"),
    [
        ({}, (None, "8080")),
        ({"DOMAIN": "example.org", "HTTP_PORT": 81}, ("127.0.0.1", "81")),
        (
            {"SAMEDEAL_HOST": "0.0.0.0", "SAMEDEAL_PORT": 82, "DOMAIN": "a.org"},
            ("127.0.0.1", "8080"),
        ),
    ],
)
def test_with_a_domain_plain_http_stays_on_loopback(services, variables, published):
    server = services(**variables)["server"]
    (port,) = server["ports"]
    assert (port.get("host_ip"), port["published"]) == published
    assert str(port["target"]) == server["environment"]["SAMEDEAL_PORT"] == "8080"
    assert server["environment"]["SAMEDEAL_HOST"] == "0.0.0.0"
