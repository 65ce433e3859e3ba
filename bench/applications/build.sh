#!/usr/bin/env bash
# Builds the applications of examples/ into a folder that runs on a machine with no compiler, as
# FOLDER/applications.sh. It takes the variables that ../build.sh takes.
#
# usage: bench/applications/build.sh FOLDER
set -euo pipefail

sources=$(cd "$(dirname "$0")" && pwd)
examples=$sources/../../examples
build=${GANGWAY_BUILD:-$sources/../../build}
folder=${1:?usage: $0 FOLDER}
host_flags=(-O3 "-march=${BENCH_MARCH:-native}")
acc=("-acc=gpu,multicore,emulate" ${BENCH_GPU_CC:+"-gpu=cc$BENCH_GPU_CC"})
gwc=$build/bin/gwc gwfortran=$build/bin/gwfortran
modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT

# Each takes the version's name, the file with its loops, and the compiler's command.
d2q37() {
    "${@:3}" "${host_flags[@]}" "$examples"/d2q37/{main,flows,one_rank}.c "$2" -lm \
        -o "$folder/bin/d2q37-$1"
}

weather() {
    "${@:3}" "${host_flags[@]}" -J "$modules" "$examples"/{support/console,weather/atmosphere}.f90 \
        "$2" "$examples/weather/weather.f90" -o "$folder/bin/weather-$1"
}

observations() {
    "${@:3}" "${host_flags[@]}" -J "$modules" "$examples"/{support/console,observations/boxes}.f90 \
        "$2" "$examples/observations/observations.F90" -o "$folder/bin/observations-$1"
}

BENCH_PROBLEMS="stream heat laplace d2q37" "$sources/../build.sh" "$folder/kernels" gangway
echo "bench: building the applications" >&2
mkdir -p "$folder/bin" "$folder/lib"
cp "$sources/measure.sh" "$folder/applications.sh"
cp -P "$folder"/kernels/lib/* "$folder/lib/"
rm -r "${folder:?}"/kernels/{lib,run.sh}

kernels=$examples/d2q37/kernels.c
d2q37 serial "$kernels" gcc
d2q37 openmp "$sources/kernels_openmp.c" gcc -fopenmp
d2q37 gangway "$kernels" "$gwc" "${acc[@]}"
for stage in 0 1 2 3; do
    d2q37 "stage$stage" "$kernels" "$gwc" "${acc[@]}" -gpu=managed "-DSTAGE=$stage"
done

weather openmp "$sources/dynamics_openmp.f90" gfortran -fopenmp
weather gangway "$examples/weather/dynamics_openacc.f90" "$gwfortran" "${acc[@]}"
weather concurrent "$examples/weather/dynamics_concurrent.f90" "$gwfortran" -stdpar "${acc[@]}"

search=$examples/observations/search.f90
observations serial "$search" gfortran
observations openmp "$sources/search_openmp.f90" gfortran -fopenmp
observations gangway "$search" "$gwfortran" "${acc[@]}" -gpu=deepcopy,pinned

"$gwc" "${acc[@]}" -gpu=pinned "${host_flags[@]}" "$sources/slab.c" "$kernels" -lm -o "$folder/bin/slab"
"$gwc" "${acc[@]}" -O2 "$sources/copy.c" -lm -o "$folder/bin/copy"
gcc -O2 "$sources/peak.c" -o "$folder/bin/peak"
