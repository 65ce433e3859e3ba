#!/usr/bin/env bash
# Dependency files are named, and say, what gcc's would.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

echo '#define SCALE 5' >scale.h
mkdir objects

# same_as_gcc FILE OPTION...
same_as_gcc() {
    gcc -include scale.h "${@:2}"
    mv "$1" expected
    gwc -acc=multicore -include scale.h "${@:2}"
    diff expected "$1" || fail "$1 differs for ${*:2}"
    rm "$1"
}

same_as_gcc sum.d -MMD -c sum.c
same_as_gcc objects/x.d -MD -MP -c sum.c -o objects/x.o
same_as_gcc list -MMD -MF list -MT target -c sum.c -o objects/x.o
same_as_gcc program.d -MMD sum.c -o program
same_as_gcc a-sum.d -MMD sum.c
same_as_gcc rule -MM sum.c -o rule
prints 2497500 ./program
