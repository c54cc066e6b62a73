#!/bin/sh
# Some hosts unpack a bundle without execute bits. The manifest runs this through /bin/sh, so it needs none itself.
set -eu
server="${0%/*}/oura-mcp-server"
[ -x "$server" ] || command -p chmod u+x "$server"
exec "$server" "$@"
