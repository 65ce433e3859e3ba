#!/usr/bin/env bash
# Runs the benchmark programs and prints their times and ratios. build.sh installs it beside them
# as run.sh. Exits with status 1 if any program failed or got a wrong result.
set -euo pipefail
export LC_ALL=C

folder=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH=$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
all_kernels=(laplace laplace-large pi stream heat sparse nbody launches product transpose histogram
    columns d2q37 d2q37-propagate observations)
declare -A target_versions=([gpu]="gangway fortran concurrent cuda gcc" [cpu]="gangway fortran concurrent openmp")
declare -A target_device=([gpu]=nvidia [cpu]=multicore)
declare -A target_size=([gpu]=full [cpu]=small)

targets=() versions=() kernels=()
repetitions=3
wants_hoisting=false
status=0

usage() {
    cat >&2 <<EOF
usage: $0 [TARGET]... [VERSION]... [KERNEL]... [SIZE] [--repetitions=N]
  TARGET   gpu cpu (default: cpu, and gpu if there is one)
  VERSION  gangway fortran concurrent cuda gcc openmp (default: all that were built)
  KERNEL   ${all_kernels[*]} hoisting (default: all)
  SIZE     small full (default: full on the GPU, small on the CPU)
EOF
    exit 1
}

is_among() {
    [[ " ${*:2} " == *" $1 "* ]]
}

parse_arguments() {
    local word
    for word in "$@"; do
        case $word in
        gpu | cpu) targets+=("$word") ;;
        gangway | fortran | concurrent | cuda | gcc | openmp) versions+=("$word") ;;
        small | full) target_size=([gpu]=$word [cpu]=$word) ;;
        hoisting) wants_hoisting=true ;;
        --repetitions=*) repetitions=${word#*=} ;;
        *)
            is_among "$word" "${all_kernels[@]}" || usage
            kernels+=("$word")
            ;;
        esac
    done
}

describe_machine() {
    case $1 in
    gpu) nvidia-smi --query-gpu=name --format=csv,noheader --id=0 ;;
    cpu) echo "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), $(nproc) threads" ;;
    esac
}

# Prints the versions that the target has, that were asked for and that were built.
chosen_versions() {
    local version
    for version in ${target_versions[$1]}; do
        if [[ ${#versions[@]} -gt 0 ]] && ! is_among "$version" "${versions[@]}"; then
            continue
        elif compgen -G "$folder/bin/$version-*" >/dev/null; then
            echo "$version"
        else
            echo "bench: skipping the $version version: it was not built" >&2
        fi
    done
}

# Prints one line for the kernel: its name and each version's time, or - if it lacks the kernel.
time_kernel() {
    local target=$1 kernel=$2 version seconds line=$2
    for version in "${@:3}"; do
        local device=(ACC_DEVICE_TYPE="${target_device[$target]}")
        # The OpenMP runtime reads this variable too, and knows no multicore device.
        [[ $version != openmp ]] || device=(-u ACC_DEVICE_TYPE)
        local program=$folder/bin/$version-${kernel%%-*}
        if [[ ! -x $program ]]; then
            seconds=-
        elif ! seconds=$(env "${device[@]}" "$program" "$kernel" \
            "${target_size[$target]}" "$repetitions"); then
            echo "bench: the $version version of $kernel failed" >&2
            seconds=FAILED
        fi
        line+=" $seconds"
    done
    echo "$line"
}

# Reads time_kernel's lines. The ratios are the first version's time over each other version's,
# but Fortran's time over C's, and that of do concurrent over the version's before it.
print_table() {
    awk -v names="$*" '
        BEGIN {
            count = split(names, name)
            printf "%-15s", "kernel"
            for (v = 1; v <= count; v++) printf " %13s", name[v] ", s"
            for (v = 2; v <= count; v++) {
                follows = name[v] == "fortran" || name[v] == "concurrent"
                top[v] = follows ? v : 1
                bottom[v] = follows ? v - 1 : v
                printf " %18s", name[top[v]] "/" name[bottom[v]]
            }
            print ""
        }
        {
            printf "%-15s", $1
            for (v = 1; v <= count; v++) {
                if ($(v + 1) == "FAILED") { failed = 1; printf " %13s", "FAILED" }
                else if ($(v + 1) == "-") printf " %13s", "-"
                else printf " %13.4f", $(v + 1)
            }
            for (v = 2; v <= count; v++) {
                if ($(top[v] + 1) == "FAILED" || $(bottom[v] + 1) == "FAILED") { incomplete[v] = 1; printf " %18s", "-" }
                else if ($(top[v] + 1) == "-" || $(bottom[v] + 1) == "-") printf " %18s", "-"
                else {
                    ratio = $(top[v] + 1) / $(bottom[v] + 1)
                    logs[v] += log(ratio)
                    ratios[v]++
                    printf " %18.2f", ratio
                }
            }
            print ""
            fflush()
        }
        END {
            if (count > 1) {
                printf "%-15s", "geometric mean"
                for (v = 1; v <= count; v++) printf " %13s", ""
                for (v = 2; v <= count; v++)
                    printf " %18s", incomplete[v] || !ratios[v] ? "-" : sprintf("%.2f", exp(logs[v] / ratios[v]))
                print ""
            }
            exit failed
        }'
}

measure_target() {
    local target=$1 kernel columns machine
    mapfile -t columns < <(chosen_versions "$target")
    [[ ${#columns[@]} -gt 0 ]] || return 0
    machine=$(describe_machine "$target")
    printf '\n%s: %s; %s sizes, best of %s\n' "${target^^}" "$machine" "${target_size[$target]}" \
        "$repetitions"
    for kernel in "${kernels[@]}"; do
        time_kernel "$target" "$kernel" "${columns[@]}"
    done | print_table "${columns[@]}" || status=1
}

# Laplace with no data region, against the same with one. Each prints its time last.
measure_hoisting() {
    local version hoisted by_hand
    printf '\n%-15s %11s %15s %15s\n' hoisting "hoisted, s" "data region, s" ratio
    for version in gangway fortran; do
        [[ -x $folder/bin/$version-hoisted ]] || continue
        if hoisted=$(ACC_DEVICE_TYPE=nvidia "$folder/bin/$version-hoisted" | tail -n 1) &&
            by_hand=$(ACC_DEVICE_TYPE=nvidia "$folder/bin/$version-by-hand" | tail -n 1); then
            awk -v name="$version" -v top="$hoisted" -v bottom="$by_hand" \
                'BEGIN { printf "%-15s %11.4f %15.4f %15.2f\n", name, top, bottom, top / bottom }'
        else
            echo "bench: the $version version of hoisting failed" >&2
            status=1
        fi
    done
}

parse_arguments "$@"
if [[ ${#kernels[@]} -eq 0 ]] && ! $wants_hoisting; then
    kernels=("${all_kernels[@]}")
    wants_hoisting=true
fi
if [[ ${#targets[@]} -eq 0 ]]; then
    if nvidia-smi -L >/dev/null 2>&1; then
        targets=(gpu cpu)
    else
        echo "bench: skipping the GPU: nvidia-smi finds none" >&2
        targets=(cpu)
    fi
fi
for target in "${targets[@]}"; do
    [[ ${#kernels[@]} -eq 0 ]] || measure_target "$target"
    if [[ $target == gpu ]] && $wants_hoisting; then measure_hoisting; fi
done
exit "$status"
