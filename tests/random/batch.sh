# shellcheck shell=bash
# Building one batch of generated programs. Its number decides the seeds, the language and the
# treatment of memory, so that any six batches in a row have every pair of the last two.

random=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "${GANGWAY_BUILD:-$random/../../build}" && pwd) || exit 1
batch_size=${BATCH_SIZE:-50}
memory_modes=(-acc=hoist -acc=nohoist -gpu=managed)

# source_of NUMBER
source_of() {
    if (($1 % 2 == 0)); then echo "batch$1.c"; else echo "batch$1.f90"; fi
}

# build_batch NUMBER OPTION...: makes `program`, `remarks`, and `expected` from the serial build.
build_batch() {
    local source serial=(gcc) compiler=gwc
    source=$(source_of "$1")
    [[ $source == *.c ]] || serial=(gfortran -ffree-line-length-none) compiler=gwfortran
    local harness=(table.o "$build/random/libharness.a" -lm)
    "$build/random/generate" $(($1 * batch_size)) "$batch_size" "$source" table.c &&
        gcc -c -I "$random" table.c || return
    # shellcheck disable=SC2086 # words
    "${serial[@]}" ${SERIAL_FLAGS:-} "$source" "${harness[@]}" -o serial && ./serial >expected ||
        return
    ! grep ended expected || return
    "$build/bin/$compiler" "${@:2}" "${memory_modes[$1 / 2 % 3]}" -Minfo=accel "$source" \
        "${harness[@]}" -o program 2>remarks || { grep -a -A 3 -i error remarks | head -n 20 && false; }
}
