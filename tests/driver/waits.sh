#!/usr/bin/env bash
# The host waits for a callee's kernels just before it could tell, and not at each return.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

gwc -acc=emulate "$TESTS/programs/waits/quiet_calls_in_c.c" -o c
gwfortran -acc=emulate "$TESTS/programs/waits/quiet_calls.f90" -o fortran
for program in c fortran; do
    GFORTRAN_UNBUFFERED_ALL=y NV_ACC_NOTIFY=9 stdbuf -oL "./$program" >trace 2>&1
    prints '30 launch 1 wait 1 after 30 launch 1 wait 1 after 1 launch 1 wait 1 done' \
        xargs < <(sed -n '/^launch/,/^done/{s/ .*//;p}' trace | uniq -c | sed '/done/q')
done
