#!/usr/bin/env bash
# Builds the benchmarks into a folder that runs on a machine with no compiler.
#
# usage: bench/build.sh FOLDER [gangway|fortran|concurrent|cuda|gcc|openmp]...
#
# BENCH_MARCH    the CPU that will run them, as for -march (default: native)
# BENCH_GPU_CC   the GPU that will run them, such as 90 (default: the local card, else 80 and 90)
# BENCH_PROBLEMS the problems to build, such as "heat product" (default: all)
# GANGWAY_BUILD  the compiler's build folder (default: build)
set -euo pipefail

bench=$(cd "$(dirname "$0")" && pwd)
build=${GANGWAY_BUILD:-$bench/../build}
march=${BENCH_MARCH:-native}
gpu_cc=${BENCH_GPU_CC:-}
problems=(laplace pi stream heat sparse nbody launches product transpose histogram columns d2q37
    observations)
[[ -z ${BENCH_PROBLEMS:-} ]] || read -ra problems <<<"$BENCH_PROBLEMS"

missing_gangway() {
    [[ -x $build/bin/gwc ]] || echo "build/bin/gwc is not built; run make"
}

missing_fortran() {
    missing_gangway
}

missing_concurrent() {
    missing_gangway
}

missing_cuda() {
    command -v nvcc >/dev/null || echo "nvcc is not on the PATH"
}

missing_gcc() {
    [[ -f $(gcc -print-prog-name=accel/nvptx-none/mkoffload) ]] ||
        echo "GCC's offload compiler is not installed (Debian: gcc-offload-nvptx)"
}

missing_openmp() {
    :
}

# Each compile function takes the problem's name, then the rest of the command line.
compile_gangway() {
    if [[ -f $bench/openacc/$1.f90 ]]; then
        "$build/bin/gwfortran" -acc -gpu=deepcopy -O3 "-march=$march" ${gpu_cc:+"-gpu=cc$gpu_cc"} \
            -J "$objects" "$bench/fortran/harness.f90" "$bench/openacc/$1.f90" "${@:2}"
        return
    fi
    "$build/bin/gwc" -acc -O3 "-march=$march" ${gpu_cc:+"-gpu=cc$gpu_cc"} \
        "$bench/openacc/$1.c" "${@:2}"
}

compile_fortran() {
    "$build/bin/gwfortran" -acc -O3 "-march=$march" ${gpu_cc:+"-gpu=cc$gpu_cc"} -J "$objects" \
        "$bench/fortran/harness.f90" "$bench/fortran/$1.f90" "${@:2}"
}

compile_concurrent() {
    "$build/bin/gwfortran" -stdpar -O3 "-march=$march" ${gpu_cc:+"-gpu=cc$gpu_cc"} -J "$objects" \
        "$bench/fortran/harness.f90" "$bench/concurrent/$1.f90" "${@:2}"
}

compile_cuda() {
    local targets=(-gencode 'arch=compute_80,code=sm_80' -gencode 'arch=compute_90,code=[sm_90,compute_90]')
    if [[ -n $gpu_cc ]]; then
        targets=("-arch=sm_$gpu_cc")
    elif nvidia-smi -L >/dev/null 2>&1; then
        targets=(-arch=native)
    fi
    nvcc -O3 "${targets[@]}" "$bench/cuda/$1.cu" "${@:2}"
}

# GCC would check its PTX with any ptxas on the PATH, for generations that CUDA 13 has dropped.
compile_gcc() {
    PATH=$(dirname "$(command -v gcc)"):/bin gcc -O3 -fopenacc -DPARALLEL_LOOP \
        -foffload=nvptx-none -foffload-options=-lm -foffload-options=nvptx-none=-misa=sm_80 \
        -fcf-protection=none -fno-stack-protector -no-pie "$bench/openacc/$1.c" "${@:2}"
}

compile_openmp() {
    if [[ -f $bench/openmp/$1.f90 ]]; then
        gfortran -O3 "-march=$march" -fopenmp -J "$objects" "$bench/fortran/harness.f90" \
            "$bench/openmp/$1.f90" "${@:2}"
        return
    fi
    gcc -O3 "-march=$march" -fopenmp "$bench/openmp/$1.c" "${@:2}"
}

copy_libraries() {
    case $1 in
    gangway | fortran | concurrent)
        cp -P "$build"/lib/libgangway{,_heap}.so* "$folder/lib/"
        copy_libraries openmp
        ;;
    openmp)
        cp -L "$(gfortran -print-file-name=libgfortran.so.5)" \
            "$(gfortran -print-file-name=libquadmath.so.0)" "$folder/lib/"
        ;;
    gcc) cp -L "$(gcc -print-file-name=libgomp-plugin-nvptx.so.1)" "$folder/lib/" ;;
    esac
}

# Laplace with and without a data region: build_hoisting VERSION COMPILER SOURCE
build_hoisting() {
    local command=("$build/bin/$2" -acc -O3 "-march=$march" ${gpu_cc:+"-gpu=cc$gpu_cc"}
        "$bench/hoisting/$3" "$objects/clock.o" -lm)
    gcc -O2 -c "$bench/hoisting/clock.c" -o "$objects/clock.o"
    "${command[@]}" -o "$folder/bin/$1-hoisted"
    "${command[@]}" -DDATA_REGION -o "$folder/bin/$1-by-hand"
}

# has_problem VERSION PROBLEM. GCC is not given the applications, which have no clauses for it.
has_problem() {
    case $1 in
    gangway) compgen -G "$bench/openacc/$2.*" >/dev/null ;;
    gcc) [[ $2 != d2q37 && $2 != observations ]] ;;
    *) compgen -G "$bench/$1/$2.*" >/dev/null ;;
    esac
}

build_version() {
    local version=$1 problem reason
    rm -f "$folder/bin/$version"-*
    reason=$("missing_$version")
    if [[ -n $reason ]]; then
        echo "bench: skipping the $version version: $reason" >&2
        return
    fi
    echo "bench: building the $version version" >&2
    for problem in "${problems[@]}"; do
        has_problem "$version" "$problem" || continue
        "compile_$version" "$problem" -I "$bench/problems" "$objects/$problem.o" \
            "$objects/harness.o" -lgomp -lm -o "$folder/bin/$version-$problem"
    done
    [[ $version != gangway ]] || build_hoisting gangway gwc laplace.c
    [[ $version != fortran ]] || build_hoisting fortran gwfortran laplace.F90
    copy_libraries "$version"
}

usage() {
    echo "usage: $0 FOLDER [gangway|fortran|concurrent|cuda|gcc|openmp]..." >&2
    exit 1
}

[[ $# -ge 1 && $1 != -* ]] || usage
folder=$1
versions=("${@:2}")
[[ ${#versions[@]} -gt 0 ]] || versions=(gangway fortran concurrent cuda gcc openmp)
for version in "${versions[@]}"; do
    declare -F "compile_$version" >/dev/null || usage
done

objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
mkdir -p "$folder/bin" "$folder/lib"
cp "$bench/measure.sh" "$folder/run.sh"
cp -L "$(gcc -print-file-name=libgomp.so.1)" "$folder/lib/"
for name in harness "${problems[@]}"; do
    gcc -std=c17 -O2 -Wall -Wextra -Wno-unknown-pragmas -fopenmp \
        -c "$bench/problems/$name.c" -o "$objects/$name.o"
done
for version in "${versions[@]}"; do
    build_version "$version"
done
