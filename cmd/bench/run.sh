#!/bin/sh
# Builds citetrace and the generator, installs the peers if they are missing, and runs the benchmark.
# Arguments go to cmd/bench; try --help.
set -eu
cd "$(dirname "$0")/../.."

cmd/bench/install.sh build/peers python=3.12 duckdb-cli=1.5.1 python-duckdb=1.5.1 orjson pyarrow
make --silent build
# Without the commit stamp the binary, and so the cache of inputs, changes only when the generator does.
go build -buildvcs=false -o bin/samplegen ./cmd/samplegen
exec go run ./cmd/bench "$@"
