#!/usr/bin/env bash
# The pi example gives its published result, 3.1415926536873, to within rounding.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

says 'Generating implicit reduction(+:sum)' gwc -acc -Minfo=accel "$TESTS/../examples/pi/pi.c" -o pi
says 'pi = 3.141592653' ./pi
awk '$1 == "pi" { exit !(($3 - 3.1415926536873) ^ 2 < 1e-22) }' said || fail "$(cat said)"
