"""The configuration in docs/deploying.md, on a real nginx."""

import re
import subprocess
from contextlib import contextmanager
from secrets import token_urlsafe

import psutil
from playwright.sync_api import expect

from tests.deploy.helpers import program, train_from_the_gallery
from tests.support.lessons import as_it_opens
from tests.support.servers import ROOT, free_port, geoapp_server, running, wait_until


def configuration(folder, port, *upstreams):
    manual = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")
    (site,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    for shown, used in {
        "server 127.0.0.1:5006;": "".join(f"server 127.0.0.1:{each};" for each in upstreams),
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/geoapp": str(folder),
    }.items():
        assert shown in site
        site = site.replace(shown, used)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    return (
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )


@contextmanager
def nginx_before(tmp_path, *servers):
    """Yields the address of the gallery."""
    nginx, port = program("nginx"), free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = "-keyout privkey.pem -out fullchain.pem"
    subprocess.run([program("openssl"), *certify.split(), *files.split()], cwd=tmp_path, check=True)
    (tmp_path / "nginx.conf").write_text(configuration(tmp_path, port, *(s.port for s in servers)))
    with running([nginx, "-c", tmp_path / "nginx.conf"], port):
        yield f"https://course.localhost:{port}/geometry"


def replica():
    return geoapp_server("--prefix", "/geometry")


def test_a_lesson_trains_under_a_sub_path_with_tls_and_outlasts_its_replica(new_tab, tmp_path):
    with replica() as first, replica() as second, nginx_before(tmp_path, first, second) as url:
        tab = new_tab(ignore_https_errors=True)
        # A university's site sets long cookies, which must not swell the WebSocket's headers.
        cookies = [{"name": n, "value": token_urlsafe(2700), "url": url} for n in "ab"]
        tab.page.context.add_cookies(cookies)
        train_from_the_gallery(tab, url)
        assert tab.page.url.startswith(f"{url}/rows?")
        reached = tab.epoch
        tab.button("Train").click()
        expect(tab.button("Pause")).to_be_visible()
        (used,) = wait_until(lambda: holders(first, second), "one replica to hold the session")
        with tab.page.expect_event("load"):
            used.process.kill()
        expect(tab.ready().button("Train")).to_be_visible()

        same = as_it_opens("rows")
        same.train(tab.epoch)
        assert same.epoch >= reached
        expect(tab.shown("loss")).to_have_text(f"{same.scores['loss']:.4f}")
        tab.train_past(same.epoch + 5)
        tab.page.close()


def holders(*servers):
    def is_connected(server):
        connections = psutil.Process(server.process.pid).net_connections()
        return any(each.status == psutil.CONN_ESTABLISHED for each in connections)

    found = list(filter(is_connected, servers))
    return found if len(found) == 1 else None
