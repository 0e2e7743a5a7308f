# Serves every page on port 5006. The settings are in docs/deploying.md.
ARG BASE=python:3.13-slim-trixie

FROM ${BASE} AS build
ENV PATH=/opt/geoapp/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock ./
RUN python3 -m venv /opt/geoapp \
    && pip install --quiet --no-deps --only-binary :all: --requirement requirements.lock
COPY pyproject.toml README.md ./
COPY geoapp geoapp
# `pip check` fails if the lock is behind pyproject.toml: run `make lock`.
RUN pip install --quiet --no-deps . \
    && pip check \
    && pip uninstall --quiet --yes pip \
    && cd /opt/geoapp/lib/python3*/site-packages \
    && find . -type d -name tests -prune -exec rm -r {} + \
    && find . -type f \( -name '*.map' -o -name '*.ts' -o -name '*.pyi' \) -delete

FROM ${BASE}
RUN useradd --uid 10001 --create-home geoapp
COPY --from=build /opt/geoapp /opt/geoapp
ENV PATH=/opt/geoapp/bin:$PATH GEOAPP_ADDRESS=0.0.0.0 GEOAPP_NO_BROWSER=1 GEOAPP_WORKERS=2
# Hosting services set PORT. GEOAPP_PORT would win over it, so the image leaves that unset.
ENV PORT=5006
USER 10001
WORKDIR /home/geoapp
# Renders the figures into the cache now, so that each start need not.
RUN python -c "from geoapp.hosts.serving.launch import build_scenes; list(build_scenes())"
EXPOSE 5006
# The icon starts no session, and is the one path that a prefix does not move.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client, os, sys; server = http.client.HTTPConnection('localhost', int(os.environ.get('GEOAPP_PORT') or os.environ['PORT'])); server.request('GET', '/favicon.ico'); sys.exit(server.getresponse().status != 200)"]
ENTRYPOINT ["geoapp"]
CMD ["serve"]
