FROM python:3.14-slim-trixie AS build
COPY requirements.txt /source/
RUN python -m venv /opt/pyramid && /opt/pyramid/bin/pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN /opt/pyramid/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.14-slim-trixie
COPY --from=build /opt/pyramid /opt/pyramid
RUN useradd --uid 10001 --no-create-home pyramid && install -d -o pyramid -g pyramid /data
# The solver is compiled for the host's processor at the first start, and kept beside the database.
ENV PATH=/opt/pyramid/bin:$PATH \
    PYRAMID_DATABASE=/data/pyramid.db \
    PYRAMID_MONITOR_PORT=9130 \
    NUMBA_CACHE_DIR=/data/solver-cache
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=1m \
    CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$PYRAMID_MONITOR_PORT/health')"
ENTRYPOINT ["pyramid"]
CMD ["run"]
