# docs/server.md shows how to build and run it.
FROM python:3.13-slim

COPY pyproject.toml constraints.txt README.md /src/
COPY service /src/service
COPY migrations /src/migrations
COPY seeds /src/seeds
RUN python -m venv /opt/huit \
    && /opt/huit/bin/pip install --no-cache-dir --only-binary :all: --constraint /src/constraints.txt /src \
    && rm -r /src \
    && install -d -o 10008 -m 700 /data

ENV PATH=/opt/huit/bin:$PATH HUIT_DATA_DIR=/data
USER 10008:10008
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=15); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["huit", "serve", "--host", "0.0.0.0", "--port", "8000"]
