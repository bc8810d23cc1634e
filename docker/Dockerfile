# Build from the repository's root: docker build -f docker/Dockerfile -t cbir .
FROM python:3.11-slim-bookworm

RUN --mount=target=/source pip install --no-cache-dir "/source[postgres]"

RUN useradd --uid 1000 --no-create-home --home-dir /models cbir \
    && install -d -m 700 -o cbir -g cbir /data /models
USER cbir
ENV CBIR_DATA_DIR=/data \
    CBIR_MODEL_CACHE=/models/converted \
    HF_HOME=/models/downloads \
    PYTHONUNBUFFERED=1
VOLUME ["/data", "/models"]

EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["cbir"]
CMD ["serve", "/photos", "--host=0.0.0.0", "--no-browser"]
