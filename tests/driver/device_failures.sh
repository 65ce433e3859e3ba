#!/usr/bin/env bash
# Each allocation, copy and launch of the emulated GPU fails in turn: alone, and with all after it.
# The program must then recover and be right, or end with a message that says where it was.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

# sweep PROGRAM VARIABLE
sweep() {
    local number=0 recovered=0 status
    while true; do
        number=$((number + 1)) status=0
        env "$2=$number" timeout 60 "./$1" >output 2>errors || status=$?
        if ((status == 0)); then
            [[ $(<output) == right ]] || fail "$1, $2=$number printed: $(cat output errors)"
            [[ -s errors ]] || break
            recovered=$((recovered + 1))
        else
            ((status == 1)) || fail "$1, $2=$number ended with status $status: $(cat output errors)"
            grep -qE '^(every_operation.c:[0-9]+|acc_[a-z_]+): runtime error: ' errors ||
                fail "$1, $2=$number names no place: $(cat errors)"
        fi
    done
    echo "$1, $2: $((number - 1)) operations, $recovered of them survived"
    ((number > 30)) || fail "$1 has too few operations"
    [[ $2 == *BREAK ]] || ((recovered > 0)) || fail "$1 never got over a refused allocation"
}

gwc -acc=emulate every_operation.c -o separate
gwc -acc=emulate -gpu=managed every_operation.c -o managed
for program in separate managed; do
    sweep $program GANGWAY_EMULATE_REFUSE
    sweep $program GANGWAY_EMULATE_BREAK
done
