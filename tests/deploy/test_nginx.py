"""The configuration in docs/deploying.md, on a real nginx."""

import re
import subprocess
from secrets import token_urlsafe

from tests.deploy.helpers import program, train_from_the_gallery
from tests.support.servers import ROOT, free_port, geoapp_server, running


def configuration(folder, port, upstream):
    manual = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")
    (site,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    for shown, used in {
        "127.0.0.1:5006": f"127.0.0.1:{upstream}",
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


def test_a_lesson_trains_under_a_sub_path_with_tls(new_tab, tmp_path):
    nginx, port = program("nginx"), free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = "-keyout privkey.pem -out fullchain.pem"
    subprocess.run([program("openssl"), *certify.split(), *files.split()], cwd=tmp_path, check=True)

    with geoapp_server("--prefix", "/geometry") as server:
        (tmp_path / "nginx.conf").write_text(configuration(tmp_path, port, server.port))
        with running([nginx, "-c", tmp_path / "nginx.conf"], port):
            tab, url = (
                new_tab(ignore_https_errors=True),
                f"https://course.localhost:{port}/geometry",
            )
            # A university's site sets long cookies, which must not swell the WebSocket's headers.
            cookies = [{"name": n, "value": token_urlsafe(2700), "url": url} for n in "ab"]
            tab.page.context.add_cookies(cookies)
            train_from_the_gallery(tab, url)
            assert tab.page.url.startswith(f"{url}/rows?")
            tab.page.close()
