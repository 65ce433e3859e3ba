#!/usr/bin/env bash
# Builds the benchmarks in build/bench and runs them. The options are those of measure.sh.
set -euo pipefail

bench=$(cd "$(dirname "$0")" && pwd)
folder=$bench/../build/bench
"$bench/build.sh" "$folder"
exec "$folder/run.sh" "$@"
