#!/usr/bin/env bash
# Builds the benchmarks in build/bench and runs them. The options are those of measure.sh, or
# `memory` and those of memory/measure.sh.
set -euo pipefail

bench=$(cd "$(dirname "$0")" && pwd)
folder=$bench/../build/bench
if [[ ${1:-} == memory ]]; then
    "$bench/memory/build.sh" "$folder"
    exec "$folder/memory.sh" "${@:2}"
fi
status=0
"$bench/build.sh" "$folder"
"$folder/run.sh" "$@" || status=1
(($# > 0)) || "$0" memory || status=1
exit "$status"
