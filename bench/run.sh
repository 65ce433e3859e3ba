#!/usr/bin/env bash
# Builds the benchmarks in build/bench and runs them. The options are those of measure.sh, or
# `memory`, `applications` or `libraries` and those of the measure.sh in that folder.
set -euo pipefail

bench=$(cd "$(dirname "$0")" && pwd)
folder=$bench/../build/bench
if [[ ${1:-} == memory || ${1:-} == applications || ${1:-} == libraries ]]; then
    "$bench/$1/build.sh" "$folder"
    exec "$folder/$1.sh" "${@:2}"
fi
status=0
"$bench/build.sh" "$folder"
"$folder/run.sh" "$@" || status=1
(($# > 0)) || "$0" memory || status=1
(($# > 0)) || "$0" applications || status=1
(($# > 0)) || "$0" libraries || status=1
exit "$status"
