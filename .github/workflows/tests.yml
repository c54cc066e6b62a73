name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/pip
            ~/.npm
            ~/micromamba/pkgs
          key: tools-${{ hashFiles('.ci/run', 'checks/requirements.txt', 'checks/package-lock.json') }}
          restore-keys: tools-
      - run: .ci/run
        env:
          # Ubuntu has Chromium only as a snap.
          CHROMIUM: /usr/bin/google-chrome

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked

  container:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: docker build --tag oura-mcp-server:local .
      - name: Get a demo answer over HTTP
        run: |
          docker run --detach --name oura --env OURA_MCP_DEMO=1 --publish 127.0.0.1:8000:8000 oura-mcp-server:local
          curl --fail --silent --show-error --retry 10 --retry-all-errors http://localhost:8000/mcp \
            --json '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_daily_summary"}}' |
            jq --exit-status '.result.structuredContent.count > 0'
          docker stop oura
          test "$(docker inspect --format '{{.State.ExitCode}}' oura)" = 0
      - name: Write to a new volume, and answer over stdio
        run: |
          run() { docker run --rm --interactive --volume oura-session:/home/app/.oura-mcp-server "$@"; }
          run oura-mcp-server:local oura-mcp-login --logout </dev/null
          echo '{"jsonrpc": "2.0", "id": 1, "method": "ping"}' |
            run --env OURA_MCP_TRANSPORT=stdio oura-mcp-server:local | jq --exit-status .result
