FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --torch-backend cpu /source \
    && useradd --create-home graphmem \
    && install -d -o graphmem /cache

USER graphmem
ENV GRAPHMEM_CACHE=/cache
EXPOSE 8000
CMD ["graphmem", "serve", "--host", "0.0.0.0"]
