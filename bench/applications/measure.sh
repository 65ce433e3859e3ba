#!/usr/bin/env bash
# Times the applications. build.sh installs it beside them as applications.sh. Exits with status 1
# if any program failed or got a wrong result.
#
# usage: applications.sh [small] [stages|observations|weather|cores|growth|bandwidth|scaling]...
#        (default: all that can run here)
# shellcheck disable=SC2317 # the functions are called by name
set -euo pipefail
export LC_ALL=C

folder=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH=$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
gpu=${ACC_DEVICE_TYPE:-nvidia}
unset ACC_DEVICE_TYPE ACC_NUM_CORES
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The programs' arguments, by measurement.
declare -A size=(
    [stages]="rayleigh-taylor 480 512 12" [observations]="10000 100000" [weather]="2000 1000 2"
    [d2q37 2]="rayleigh-taylor 240 512 8" [d2q37 16]="rayleigh-taylor 480 512 24"
    [weather 2]="400 200 2" [weather 16]="800 400 4"
    [observations 2]="10000 5000 1 0.4" [observations 16]="10000 20000 2 0.4"
    [d2q37 usual]="rayleigh-taylor 480 512 200" [d2q37 tenfold]="rayleigh-taylor 1500 1638 200"
    [weather usual]="1000 500 10" [weather tenfold]="3162 1581 3.162"
    [observations usual]="10000 2000 2 0.4" [observations tenfold]="10000 20000 2 0.4"
    [turns]=5 [copy]=2048 [scaling]="1440 10240")

shrink_sizes() {
    local key
    for key in "${!size[@]}"; do
        case $key in
        stages | d2q37*) size[$key]="rayleigh-taylor 32 32 4" ;;
        weather*) size[$key]="40 20 10" ;;
        observations?*) size[$key]="1000 100 1 0.4" ;;
        esac
    done
    size+=([observations]="1000 1000" [turns]=1 [copy]=16 [scaling]="128 64")
    size+=([d2q37 tenfold]="rayleigh-taylor 128 80 4" [weather tenfold]="126 63 3.17")
    size+=([observations tenfold]="1000 1000 1 0.4")
}

# run DEVICE PROGRAM ARGUMENTS leaves the output in $scratch/PROGRAM, and its messages beside it.
# The OpenMP runtime reads ACC_DEVICE_TYPE too, so the other versions' DEVICE is "".
run() {
    local arguments
    read -ra arguments <<<"$3"
    env ${1:+"ACC_DEVICE_TYPE=$1"} "$folder/bin/peak" "$folder/bin/$2" "${arguments[@]}" \
        >"$scratch/$2" 2>"$scratch/$2.messages" || { tail -n 3 "$scratch/$2.messages" >&2 && return 1; }
}

# figure LABEL PROGRAM: the number that follows the label in its last output.
figure() {
    awk -v label="$1" 'index($0, label) == 1 { split(substr($0, length(label) + 1), word); print word[1] }' \
        "$scratch/$2"
}

# agree PROGRAM REFERENCE: their last results are the same, but for rounding.
agree() {
    local -A labels=([d2q37]="kinetic energy" [weather]="bubble height" [observations]="close pairs")
    local label=${labels[${1%-*}]}
    awk -v own="$(figure "$label" "$1")" -v other="$(figure "$label" "$2")" \
        'BEGIN { exit !(other > 0 && own / other > 1 - 1e-6 && own / other < 1 + 1e-6) }' ||
        { echo "bench: $1 and $2 differ in their $label" >&2 && return 1; }
}

# compare TITLE SECONDS REFERENCE_SECONDS
compare() {
    awk -v title="$1" -v own="$2" -v other="$3" \
        'BEGIN { printf "  %-30s %9.4f %9.4f %8.3f\n", title, own, other, own / other }'
}

heading() {
    printf '%s\n  %-30s %9s %9s %8s\n' "$1" "" "$2, s" "$3, s" ratio
}

median() {
    sort -g "$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# A host's speed drifts by more than the early stages differ, so the versions take turns.
measure_stages() {
    local -A titles=([stage0]="managed, no loop" [stage1]="managed, propagate"
        [stage2]="managed, propagate and bc" [stage3]="managed, all three" [gangway]="explicit data")
    local versions=(stage0 stage1 stage2 stage3 gangway) version
    heading "D2Q37 as it is ported: ${size[stages]}, median of ${size[turns]}" GPU serial
    for _ in $(seq "${size[turns]}"); do
        run "" d2q37-serial "${size[stages]}" && figure time d2q37-serial >>"$scratch/serial" || return
        for version in "${versions[@]}"; do
            run "$gpu" "d2q37-$version" "${size[stages]}" && agree "d2q37-$version" d2q37-serial || return
            figure time "d2q37-$version" >>"$scratch/$version"
        done
    done
    for version in "${versions[@]}"; do
        compare "${titles[$version]}" "$(median "$scratch/$version")" "$(median "$scratch/serial")"
    done
}

# The serial program's first cycle meets its memory's page faults, so both run a second.
measure_observations() {
    local label
    heading "Close observations, transfers included: ${size[observations]}, radius 0.4" serial GPU
    run "" observations-serial "${size[observations]} 2 0.4" &&
        run "$gpu" observations-gangway "${size[observations]} 2 0.4" &&
        agree observations-gangway observations-serial || return
    for label in "first cycle" time; do
        compare "${label/time/fastest cycle}" "$(figure "$label" observations-serial)" \
            "$(figure "$label" observations-gangway)"
    done
}

measure_weather() {
    heading "Weather on the GPU: ${size[weather]}" own OpenACC
    run "$gpu" weather-gangway "${size[weather]}" && run "$gpu" weather-concurrent "${size[weather]}" &&
        agree weather-concurrent weather-gangway || return
    compare "do concurrent" "$(figure time weather-concurrent)" "$(figure time weather-gangway)"
}

# best_of_two DEVICE PROGRAM ARGUMENTS
best_of_two() {
    { run "$@" && figure time "$2" && run "$@" && figure time "$2"; } | sort -g | sed -n 1p
}

measure_cores() {
    local cores name own other available
    available=$(nproc)
    heading "Multicore against OpenMP" Gangway OpenMP
    for cores in 2 16; do
        ((cores <= available)) || { echo "  this machine has fewer than $cores cores" && continue; }
        local -x OMP_NUM_THREADS=$cores
        for name in d2q37 weather observations; do
            own=$(best_of_two multicore "$name-gangway" "${size[$name $cores]}") &&
                other=$(best_of_two "" "$name-openmp" "${size[$name $cores]}") &&
                agree "$name-gangway" "$name-openmp" || return
            compare "$name, $cores cores" "$own" "$other"
        done
    done
}

# Prints the time, and the most bytes that it had on the device and on the host.
cost_of() {
    NV_ACC_NOTIFY=16 run "$gpu" "$1-gangway" "${size[$1 $2]}" || return
    awk -v time="$(figure time "$1-gangway")" -v host="$(figure peak "$1-gangway")" '
        $1 == "create" { held += substr($NF, 7); if (held > most) most = held }
        $1 == "delete" { held -= substr($NF, 7) }
        END { printf "%s %.0f %.0f\n", time, most, 1024 * host }' "$scratch/$1-gangway.messages"
}

measure_growth() {
    local name usual tenfold
    echo "Growth on the GPU at ten times the size, for as many steps"
    for name in d2q37 weather observations; do
        usual=$(cost_of "$name" usual) && tenfold=$(cost_of "$name" tenfold) || return
        echo "  $name: ${size[$name usual]}, then ${size[$name tenfold]}"
        awk '{ printf "    time %.4f to %.4f s (%.1fx); device %.0f to %.0f MB (%.1fx); ", $1, $4, $4 / $1,
                      $2 / 1e6, $5 / 1e6, $5 / $2
               printf "host %.0f to %.0f MB (%.1fx)\n", $3 / 1e6, $6 / 1e6, $6 / $3 }' <<<"$usual $tenfold"
    done
}

# The bytes are those that the loops name at full size, each array once in each nest.
measure_bandwidth() {
    local -A bytes=([stream]=$((50 * 5 * 8 * 2 ** 27)) [heat]=$((50 * 2 * 8 * 510 ** 3))
        [laplace-large]=$((200 * 5 * 8 * 8000 ** 2)) [d2q37-propagate]=$((50 * 2 * 37 * 8 * 1920 * 2048)))
    local kernel rate seconds
    rate=$(ACC_DEVICE_TYPE=$gpu "$folder/bin/copy" "${size[copy]}") || return
    awk '{ printf "The card copies %.0f GB/s, reads plus writes\n", $1 / 1e9 }' <<<"$rate"
    [[ $gpu != emulate* ]] || return 0
    for kernel in stream heat laplace-large d2q37-propagate; do
        seconds=$(ACC_DEVICE_TYPE=$gpu "$folder/kernels/bin/gangway-${kernel%%-*}" "$kernel" full 2) || return
        awk '{ printf "  %-30s %6.0f GB/s %5.0f%%\n", $1, $2 / $3 / 1e9, 100 * $2 / $3 / $4 }' \
            <<<"$kernel ${bytes[$kernel]} $seconds $rate"
    done
}

# docs/mpi.md explains the model.
measure_scaling() {
    run "$gpu" slab "${size[scaling]}" || return
    echo "D2Q37 at ${size[scaling]/ / x }: parts of a step measured on one GPU, then a MODEL of several, in ms"
    awk 'function step(exchange) { return $3 + ($4 > exchange ? $4 : exchange) + $5 }
        BEGIN { printf "  %4s %7s %6s %6s %6s %6s %6s %9s | %7s %8s %7s %8s\n", "GPUs", "halo MB", "pack", "bulk",
                       "edges", "down", "up", "host copy", "staged", "speed-up", "direct", "speed-up" }
        NF == 8 {
            for (i = 3; i <= 8; i++) $i *= 1e3
            if ($1 == 1) alone = step(0)
            staged = $1 == 1 ? alone : step(2 * $6 + $7 + $8)
            direct = $1 == 1 ? alone : step($6 + $7)
            printf "  %4d %7.2f %6.3f %6.3f %6.3f %6.3f %6.3f %9.3f | %7.3f %8.2f %7.3f %8.2f\n", $1, $2 / 1e6,
                   $3, $4, $5, $6, $7, $8, staged, alone / staged, direct, alone / direct
        }' "$scratch/slab"
}

chosen=()
for word in "$@"; do
    if [[ $word == small ]]; then
        shrink_sizes
    elif declare -F "measure_$word" >/dev/null; then
        chosen+=("$word")
    else
        echo "usage: $0 [small] [stages|observations|weather|cores|growth|bandwidth|scaling]..." >&2
        exit 1
    fi
done
if ((${#chosen[@]} == 0)); then
    chosen=(cores)
    if [[ $gpu != nvidia ]] || nvidia-smi -L >/dev/null 2>&1; then
        chosen+=(stages observations weather growth bandwidth scaling)
    fi
fi
status=0
for name in "${chosen[@]}"; do
    echo
    "measure_$name" || { echo "bench: $name failed" >&2 && status=1; }
done
exit "$status"
