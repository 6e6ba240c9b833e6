ARG BASE_IMAGE=python:3.12-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/src/constraints.txt
WORKDIR /src
# The dependencies come first, so that an edit to the code does not install them again.
COPY pyproject.toml constraints.txt ./
RUN python -m venv /opt/venv \
    && python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && /opt/venv/bin/pip install --quiet --requirement requirements.txt
COPY . .
RUN /opt/venv/bin/pip install --quiet --no-deps .

FROM ${BASE_IMAGE}
COPY --from=build /opt/venv /opt/venv
RUN install --directory --owner 1000 --group 1000 /work
# The caches go below HOME, which must be writable whatever `docker run --user` says.
ENV PATH=/opt/venv/bin:$PATH HOME=/tmp
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["pdagbench"]
CMD ["--help"]
