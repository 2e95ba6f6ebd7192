ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
# Fair play compares games with fc-solve. Installing its package would bring a second Python.
RUN apt-get update -qq && apt-get download freecell-solver-bin libfreecell-solver0 \
    && for package in *.deb; do dpkg --extract "$package" /fc-solve; done
COPY requirements.txt .
RUN python -m venv --without-pip /opt/samedeal \
    && pip --python /opt/samedeal/bin/python install --only-binary :all: --requirement requirements.txt
COPY . .
RUN pip --python /opt/samedeal/bin/python install --no-deps .

FROM ${BASE_IMAGE}
RUN useradd --uid 10001 --no-log-init --home-dir /data samedeal \
    && install --directory --owner samedeal --group samedeal /data \
    && install --directory --owner samedeal --group samedeal --mode 700 /backups
COPY --from=build /fc-solve/usr /usr
COPY --from=build /opt/samedeal /opt/samedeal
# The container's own address is of no use to anyone, so it is never put in a link.
ENV PATH=/opt/samedeal/bin:$PATH \
    SAMEDEAL_HOST=0.0.0.0 \
    SAMEDEAL_PORT=8080 \
    SAMEDEAL_DATABASE=sqlite:////data/samedeal.db \
    SAMEDEAL_BACKUP_FOLDER=/backups \
    SAMEDEAL_LAN_LINKS=off
USER 10001
WORKDIR /data
VOLUME /data /backups
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/readyz' % os.environ['SAMEDEAL_PORT'])"]
ENTRYPOINT ["samedeal-server"]
CMD ["serve"]
