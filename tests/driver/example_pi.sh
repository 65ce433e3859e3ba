#!/usr/bin/env bash
# The pi example gives its published result, 3.1415926536873, to within rounding.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

examples=$TESTS/../examples/pi
says 'Generating implicit reduction(+:sum)' gwc -acc -Minfo=accel "$examples/pi.c" -o pi_c
says 'Generating implicit reduction(+:total)' gwfortran -acc -Minfo=accel "$examples/pi.f90" -o pi_f
for program in pi_c pi_f; do
    says 'pi = 3.141592653' "./$program"
    awk '$1 == "pi" { exit !(($3 - 3.1415926536873) ^ 2 < 1e-22) }' said || fail "$(cat said)"
done
