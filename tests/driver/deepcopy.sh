#!/usr/bin/env bash
# Deep copy leaves out what no region reaches, copies a shared target once, and frees all it maps.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

programs=$TESTS/programs/deepcopy

# check COMPILER FILE...
check() {
    "$1" -acc=emulate -gpu=deepcopy "${@:2}"
    NV_ACC_NOTIFY=18 ./a.out >/dev/null 2>log
    lacks bytes=800000 log
    (($(grep -c '^create' log) == $(grep -c '^delete' log))) || fail "$2 leaves data behind"
}

check gwc "$programs/structs.c" "$TESTS/programs/parts/deep_elsewhere.c"
check gwc++ "$programs/classes.cpp"
check gwfortran "$programs/components.f90"
# The data construct and its update each upload the table that five cells share.
prints 2 grep -c '^upload.* line=[56][0-9] .*bytes=192$' log
