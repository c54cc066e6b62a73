#!/bin/sh
# Installs oura-mcp-server in ~/.local/bin, or in OURA_MCP_INSTALL_DIR. packaging/assemble.py fills in the next two lines.
set -eu
downloads="@DOWNLOADS@"
version="@VERSION@"

fail() {
  echo "error: $1 Nothing was installed." >&2
  exit 1
}

# All of it is in a function, so that half a download runs nothing.
main() {
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") target=x86_64-unknown-linux-gnu ;;
    "Linux aarch64" | "Linux arm64") target=aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") target=x86_64-apple-darwin ;;
    "Darwin arm64") target=aarch64-apple-darwin ;;
    *) fail "There is no prebuilt program for this system. Build it with cargo install." ;;
  esac
  stem="oura-mcp-server-$version-$target"
  folder="${OURA_MCP_INSTALL_DIR:-$HOME/.local/bin}"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT

  for file in "$stem.tar.gz" SHA256SUMS; do
    curl --fail --silent --show-error --location --output "$scratch/$file" "$downloads/$file" || fail "$file could not be downloaded."
  done
  if command -v sha256sum >/dev/null; then sum="sha256sum"; else sum="shasum -a 256"; fi
  found=$(cd "$scratch" && $sum "$stem.tar.gz")
  grep -qxF "$found" "$scratch/SHA256SUMS" || fail "The download does not match its checksum. Try again."
  tar -xzf "$scratch/$stem.tar.gz" -C "$scratch"

  mkdir -p "$folder"
  for program in oura-mcp-server oura-mcp-login; do
    # A running server keeps its old file.
    cp "$scratch/$stem/$program" "$folder/.$program.new"
    "$folder/.$program.new" --version >/dev/null || {
      rm "$folder/.$program.new"
      fail "The program does not run on this system. Build it with cargo install."
    }
    mv -f "$folder/.$program.new" "$folder/$program"
  done

  echo "Installed oura-mcp-server $version in $folder."
  case ":$PATH:" in
    *":$folder:"*) echo "Try: oura-mcp-server call --demo review_period" ;;
    *) echo "Add that folder to your PATH, or try: '$folder/oura-mcp-server' call --demo review_period" ;;
  esac
}

main
