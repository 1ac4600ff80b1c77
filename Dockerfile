ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

WORKDIR /app
COPY requirements.txt deploy/constraints.txt ./
# Wheels only, so no compiler is ever needed.
RUN python -m pip install --no-cache-dir --only-binary=:all: -r requirements.txt -c constraints.txt

COPY LICENSE app.py ./
COPY .streamlit/config.toml .streamlit/
COPY core core
COPY ui ui
COPY pages pages
COPY lessons lessons
RUN python -m compileall -q core ui

# The inner loops are compiled at the first start, for the processor that runs them, and kept here.
RUN mkdir -m 1777 /cache
VOLUME /cache

# Libraries would start a thread for each of the host's cores. Neurarium counts the container's.
ENV OPENBLAS_NUM_THREADS=1 \
    OMP_NUM_THREADS=1 \
    HOME=/tmp \
    NUMBA_CACHE_DIR=/cache \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true \
    STREAMLIT_SERVER_PORT=8501 \
    STREAMLIT_SERVER_BASE_URL_PATH=""

USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=15s --timeout=5s --start-period=180s \
    CMD python -c "import sys, urllib.request as web; web.urlopen('/'.join(filter(None, (part.strip('/') for part in sys.argv[1:]))))" \
        "http://127.0.0.1:$STREAMLIT_SERVER_PORT" "$STREAMLIT_SERVER_BASE_URL_PATH" _stcore/health
CMD ["python", "-m", "streamlit", "run", "app.py"]
