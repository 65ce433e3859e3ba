#!/usr/bin/env bash
# Times standard Fortran against direct calls of cuBLAS and cuSOLVER, and compares their results.
# build.sh installs it beside them as libraries.sh. Exits with status 1 if either failed, or if they
# disagree.
#
# usage: libraries.sh [matmul|statement|dgetrf]...    (default: all)
set -euo pipefail
export LC_ALL=C

folder=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH=$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export ACC_DEVICE_TYPE=nvidia

measure() {
    local order=4096 standard direct
    [[ $1 != dgetrf ]] || order=8192
    direct=$("$folder/bin/libraries-direct" "$1" "$order") || return
    standard=$("$folder/bin/libraries-standard" "$1" "$order") || return
    awk '{ printf "%s at %d: Gangway %.2f ms, direct %.2f ms, ratio %.3f\n", $1, $2, 1e3 * $3, 1e3 * $5, $3 / $5
           exit !($4 / $6 > 1 - 1e-9 && $4 / $6 < 1 + 1e-9) }' <<<"$1 $order $standard $direct"
}

if [[ ! -x $folder/bin/libraries-direct ]] || ! nvidia-smi -L >/dev/null 2>&1; then
    printf '\nLibraries: not measured, for want of a GPU or a CUDA toolkit\n'
    exit 0
fi
(($# > 0)) || set -- matmul statement dgetrf
status=0
printf '\nLibraries\n'
for name; do
    measure "$name" || { echo "bench: $name failed" >&2 && status=1; }
done
exit "$status"
