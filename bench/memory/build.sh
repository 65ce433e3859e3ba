#!/usr/bin/env bash
# Builds the benchmarks of managed and pinned memory into a folder that runs on a machine with no
# compiler, as FOLDER/memory.sh. It takes the variables that ../build.sh takes.
#
# usage: bench/memory/build.sh FOLDER
set -euo pipefail

sources=$(cd "$(dirname "$0")" && pwd)
build=${GANGWAY_BUILD:-$sources/../../build}
folder=${1:?usage: $0 FOLDER}
host_flags=(-O3 "-march=${BENCH_MARCH:-native}")

# with_gangway PROGRAM MODE
with_gangway() {
    "$build/bin/gwc" -acc=gpu,emulate "-gpu=$2${BENCH_GPU_CC:+,cc$BENCH_GPU_CC}" "${host_flags[@]}" \
        "$sources/$1.c" -o "$folder/bin/$2-$1"
}

# laplace NAME COMPILER SOURCE: with no data region under -gpu=managed, and with one.
laplace() {
    local command=("$build/bin/$2" "-acc=gpu,emulate" ${BENCH_GPU_CC:+"-gpu=cc$BENCH_GPU_CC"}
        "${host_flags[@]}" "$sources/../hoisting/$3" "$sources/../hoisting/clock.c" -lm)
    "${command[@]}" -gpu=managed -o "$folder/bin/managed-laplace-$1"
    "${command[@]}" -DDATA_REGION -o "$folder/bin/separate-laplace-$1"
}

echo "bench: building the memory benchmarks" >&2
mkdir -p "$folder/bin" "$folder/lib"
cp "$sources/measure.sh" "$folder/memory.sh"
cp -P "$build"/lib/libgangway*.so* "$folder/lib/"
for library in libgomp.so.1 libgfortran.so.5 libquadmath.so.0; do
    cp -L "$(gcc "-print-file-name=$library")" "$folder/lib/"
done
for program in boundary allocations; do
    gcc "${host_flags[@]}" "$sources/$program.c" -o "$folder/bin/serial-$program"
done
for program in boundary allocations blocks; do
    with_gangway "$program" managed
done
with_gangway transfers pinned
with_gangway transfers nopinned
laplace C gwc laplace.c
laplace Fortran gwfortran laplace.F90
