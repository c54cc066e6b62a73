# A version tag makes a draft release with every package. Nothing goes to a package registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  packages:
    strategy:
      matrix:
        include:
          # An executable needs the C library of the system that built it, or a later one.
          - { os: ubuntu-22.04 }
          - { os: ubuntu-22.04-arm }
          - { os: macos-15 }
          - { os: macos-15-intel }
          # So that users need not install the Visual C++ runtime.
          - { os: windows-2025, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Check that the tag is the version
        run: grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: uv run --no-project --python 3.12 packaging/build.py archive bundle wheel
      - if: runner.os != 'Windows'
        run: uv run --no-project --python 3.12 packaging/check_install.py installer bundle wheel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/packages/*
          if-no-files-found: error

  draft:
    needs: [tests, packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - run: python3 packaging/assemble.py packages "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" >notes.md
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md packages/*
        env:
          GH_TOKEN: ${{ github.token }}
