#!/usr/bin/env bash
# Builds the benchmarks of the library routes into a folder that runs on a GPU machine with CUDA's
# libraries and no compiler, as FOLDER/libraries.sh. It takes the variables that ../build.sh takes.
#
# usage: bench/libraries/build.sh FOLDER
set -euo pipefail

sources=$(cd "$(dirname "$0")" && pwd)
build=${GANGWAY_BUILD:-$sources/../../build}
folder=${1:?usage: $0 FOLDER}
flags=(-O3 "-march=${BENCH_MARCH:-native}")

echo "bench: building the library benchmarks" >&2
mkdir -p "$folder/bin" "$folder/lib"
cp "$sources/measure.sh" "$folder/libraries.sh"
rm -f "$folder/bin/libraries-direct"
if ! "$build/bin/gwc" "${flags[@]}" "$sources/direct.c" -cudalib=cublas,cusolver -lm \
    -o "$folder/bin/libraries-direct"; then
    echo "bench: the library benchmarks need a CUDA toolkit, and are left out" >&2
    exit 0
fi
"$build/bin/gwfortran" -stdpar -acc=gpu,emulate ${BENCH_GPU_CC:+"-gpu=cc$BENCH_GPU_CC"} "${flags[@]}" \
    "$sources/standard.f90" -cudalib=nvlamath -o "$folder/bin/libraries-standard"
cp -P "$build"/lib/libgangway*.so* "$folder/lib/"
for library in libgomp.so.1 libgfortran.so.5 libquadmath.so.0 liblapack.so.3 libblas.so.3; do
    cp -L "$(gcc "-print-file-name=$library")" "$folder/lib/"
done
