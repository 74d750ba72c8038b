FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1 \
    STYLIST_DATA_DIR=/data XDG_CACHE_HOME=/cache

COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source \
    && rm -r /source \
    && useradd --create-home stylist \
    && install --directory --owner=stylist --mode=700 /data /cache

USER stylist
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["stylist"]
CMD ["serve", "--host=0.0.0.0"]
