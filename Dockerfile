ARG BASE_IMAGE=python:3.15-slim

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
# HOME and the caches must be writable whatever `docker run --user` says.
ENV PATH=/opt/venv/bin:$PATH HOME=/tmp XDG_CACHE_HOME=/opt/cache
# Or each new container would compile again. On another kind of CPU it still does.
RUN pdagbench compile && chmod -R a+rwX /opt/cache
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["pdagbench"]
CMD ["--help"]
