# docs/guides/container.md says how to run it.

FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock README.md LICENSE ./
COPY crates crates
RUN cargo build --locked --profile dist --package oura-mcp-server

FROM debian:bookworm-slim
# Certificates and time zones must be the newest at each build, so their versions are not pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates tini tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 app \
    && useradd --uid 10001 --gid 10001 --create-home --no-log-init app \
    && install --directory --owner 10001 --group 10001 --mode 0700 /home/app/.oura-mcp-server
COPY --from=build /source/target/dist/oura-mcp-server /source/target/dist/oura-mcp-login /usr/local/bin/
COPY LICENSE /usr/local/share/doc/oura-mcp-server/

ENV HOME=/home/app \
    OURA_MCP_PACKAGE=container \
    OURA_MCP_SESSION_STORE=file \
    OURA_MCP_TRANSPORT=http \
    OURA_MCP_HOST=0.0.0.0 \
    OURA_MCP_PORT=8000
USER 10001:10001
WORKDIR /home/app
# A new named volume takes its owner and mode from the folder made above.
VOLUME /home/app/.oura-mcp-server
EXPOSE 8000
# Process 1 ignores signals that it does not handle, so without tini Ctrl-C could not end a login.
ENTRYPOINT ["tini", "--"]
CMD ["oura-mcp-server"]
