#!/usr/bin/env bash
# Hoisting saves transfers, and -acc=nohoist gives the same output without it. A comment
# "transfers: FUNCTION N" in a program limits the transfers of that function's regions.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

programs=$TESTS/programs/hoisting

transfers() {
    grep -ca "load CUDA data .* function=$1 " "$2" || true
}

# check COMPILER SOURCE [FILE]...
check() {
    local mode name limit
    for mode in hoist nohoist; do
        "$1" "-acc=emulate,$mode" -O2 "$programs/$2" "${@:3}" -o "$mode"
        NV_ACC_NOTIFY=2 "./$mode" >"$mode.out" 2>"$mode.log"
        cmp "$mode.out" "$programs/${2%.*}.out"
    done
    while read -r name limit; do
        (($(transfers "$name" hoist.log) <= limit)) ||
            fail "$name made $(transfers "$name" hoist.log) transfers, not at most $limit"
        (($(transfers "$name" nohoist.log) >= 30)) || fail "$name was hoisted under -acc=nohoist"
    done < <(sed -nE 's,^ *(//|!) transfers: ,,p' "$programs/$2")
}

check gwc loops.c "$TESTS/programs/parts/hoisting_elsewhere.c"
check gwc++ classes.cpp
check gwfortran procedures.f90
