#!/usr/bin/env bash
# Runs the benchmarks of managed and pinned memory. build.sh installs it beside them as memory.sh.
# Exits with status 1 if any program failed or got a wrong result.
#
# usage: memory.sh [allocations|blocks|boundary|laplace|transfers]...    (default: all that can run here)
# shellcheck disable=SC2317 # the functions are called by name
set -euo pipefail
export LC_ALL=C

folder=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH=$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export ACC_DEVICE_TYPE=${ACC_DEVICE_TYPE:-nvidia}
steps=10

measure_allocations() {
    local plain managed
    plain=$(env -u ACC_DEVICE_TYPE "$folder/bin/serial-allocations") || return
    managed=$("$folder/bin/managed-allocations") || return
    awk '{ line = "1,000,000 allocations, %s: C library %.4f s, managed %.4f s, ratio %.2f\n"
           printf line, "each freed at once", $1, $3, $3 / $1
           printf line, "all live", $2, $4, $4 / $2 }' <<<"$plain $managed"
}

measure_blocks() {
    "$folder/bin/managed-blocks" |
        awk 'NF == 2 { printf "a launch that reaches 1 block: %.1f us; 100,000 blocks: %.1f us\n", $1, $2 }'
}

# The trace of transfers is on while it is timed.
measure_boundary() {
    local n serial managed
    for n in 4000 8000; do
        serial=$("$folder/bin/serial-boundary" "$n" "$steps" 2>/dev/null) || return
        managed=$(NV_ACC_NOTIFY=2 "$folder/bin/managed-boundary" "$n" "$steps" 2>&1) ||
            { tail -n 3 <<<"$managed" >&2 && return 1; }
        awk -v n="$n" -v steps="$steps" -v serial="$serial" '
            $0 == "start" || $0 == "stop" { is_timed = $0 == "start" }
            is_timed && /bytes=/ { moved[$1] += substr($NF, 7) }
            /^[0-9]/ { seconds = $1; checksum = $2; first = $3 }
            END {
                split(serial, reference)
                if (checksum != reference[2]) exit 1
                printf "boundary on the host, %d^2: serial %.1f ms a step, managed %.1f ms, ", n,
                       1e3 * reference[1], 1e3 * seconds
                printf "ratio %.2f; %.1f MB up and %.1f MB down a step, of %.0f MB\n",
                       seconds / reference[1], moved["upload"] / steps / 1e6,
                       moved["download"] / steps / 1e6, 8 * (n + 2) ^ 2 / 1e6
                printf "  its first six steps: serial %.2f s, managed %.2f s\n", reference[3], first
            }' <<<"$managed" || return
    done
}

measure_laplace() {
    local language managed separate
    for language in C Fortran; do
        managed=$("$folder/bin/managed-laplace-$language" | tail -n 1) || return
        separate=$("$folder/bin/separate-laplace-$language" | tail -n 1) || return
        awk '{ printf "Laplace in %s: managed %.4f s, data region %.4f s, ratio %.2f\n", $1, $2, $3, $2 / $3 }' \
            <<<"$language $managed $separate"
    done
}

measure_transfers() {
    local mode
    for mode in pinned nopinned; do
        "$folder/bin/$mode-transfers" | awk -v mode="${mode/nopinned/pageable}" 'NF == 4 {
            printf "1 GB, %s: up %.1f GB/s, %.0f%% of the link; down %.1f GB/s, %.0f%%\n",
                   mode, $1, 100 * $1 / $3, $2, 100 * $2 / $4 }' || return
    done
}

chosen=("$@")
if (($# == 0)); then
    chosen=(allocations)
    ! nvidia-smi -L >/dev/null 2>&1 || chosen+=(blocks boundary laplace transfers)
fi
status=0
printf '\nMemory modes\n'
for name in "${chosen[@]}"; do
    "measure_$name" || { echo "bench: $name failed" >&2 && status=1; }
done
exit "$status"
