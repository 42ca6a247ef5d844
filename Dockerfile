FROM python:3.12-slim

RUN --mount=source=.,target=/source \
    pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend cpu '/source[otel]' \
    && useradd --create-home --uid 10001 graphmem \
    && install -d -o graphmem /cache /data

USER 10001
ENV GRAPHMEM_CACHE=/cache GRAPHMEM_HOME=/data HF_HOME=/cache/downloads
EXPOSE 8000
CMD ["graphmem", "serve", "--host", "0.0.0.0"]
