"""nginx and Caddy on the files in deploy/, with only the ports and certificates changed."""

import os
import subprocess

from tests.support.programs import CHECKOUT, installed, run

NGINX_READ_SECONDS = 3

_NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    {site}
}}
"""
_CADDY = """{{
    admin off
    default_bind 127.0.0.1
    https_port {port}
    auto_https disable_redirects
    local_certs
    skip_install_trust
    storage file_system storage
}}
{site}
"""


def start_nginx(file, folder, port, upstream):
    program = installed("nginx")
    run(
        *(installed("openssl"), "req", "-x509", "-nodes", "-subj", "/CN=example.org"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"),
        *("-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"),
    )
    site = (
        _shipped(file, upstream)
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/ssl/example.org", str(folder))
        .replace("proxy_read_timeout 60s", f"proxy_read_timeout {NGINX_READ_SECONDS}s")
    )
    (folder / "nginx.conf").write_text(_NGINX.format(site=site))
    return subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])


def start_caddy(file, folder, port, upstream):
    program = installed("caddy")
    site = _shipped(file, upstream).replace("{$DOMAIN}", "example.org")
    (folder / "Caddyfile").write_text(_CADDY.format(port=port, site=site))
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    return subprocess.Popen([program, "run"], cwd=folder, env=os.environ | homes)


def _shipped(file, upstream):
    text = (CHECKOUT / "deploy" / file).read_text()
    return text.replace("127.0.0.1:8080", upstream).replace("server:8080", upstream)
