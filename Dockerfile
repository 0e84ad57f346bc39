# Any Debian image with Python 3.11 or later, and its venv module, will do as the base.
ARG BASE=python:3.12-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/sweepwise
COPY pyproject.toml README.md LICENSE /source/
COPY sdk /source/sdk
COPY server /source/server
COPY clients /source/clients
RUN /opt/sweepwise/bin/pip install --no-cache-dir "/source[dask]"

FROM ${BASE} AS runtime
RUN useradd --create-home --uid 10001 sweepwise \
    && install -d -o sweepwise -g sweepwise /var/cache/sweepwise /data
COPY --from=build /opt/sweepwise /opt/sweepwise
ENV PATH=/opt/sweepwise/bin:/usr/local/bin:/usr/bin:/bin \
    SWEEPWISE_CACHE_DIR=/var/cache/sweepwise \
    XDG_DATA_HOME=/data \
    XDG_CONFIG_HOME=/data/config
USER 10001
WORKDIR /data
RUN python -c "from sweepwise_server.warmup import warm_up; warm_up()"
EXPOSE 50051 9464
# It refuses to start without TLS and a token, or SWEEPWISE_INSECURE=1.
CMD ["sweepwise", "serve", "--listen", "0.0.0.0:50051"]

FROM runtime AS demo
USER root
RUN apt-get update \
    && apt-get install -y --no-install-recommends xvfb xauth x11vnc xdotool sgt-puzzles fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*
COPY deploy/demo.sh /opt/sweepwise/demo.sh
USER 10001
CMD ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", "sh", "/opt/sweepwise/demo.sh"]

# Last, so that it is the default target.
FROM runtime
