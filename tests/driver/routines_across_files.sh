#!/usr/bin/env bash
# Device routines in objects and archives; no link line has -acc.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

acc -O2 -ffunction-sections -fdata-sections -c caller.c twice.c next.c
gwc caller.o twice.o next.o -o objects
prints_everywhere 1000000 ./objects

ar rcs libroutines.a next.o twice.o
gwc caller.o -L. -lroutines -s -Wl,--gc-sections -o archive
prints_everywhere 1000000 ./archive

gwc -r caller.o twice.o -o partial.o
gwc partial.o next.o -o partial
prints_everywhere 1000000 ./partial

# A member that does not go in may lack what it calls.
acc -c sum.c
ar rcs libincomplete.a twice.o
gwc sum.o libincomplete.a -o unneeded
prints_everywhere 499500 ./unneeded

refuses "caller.c:11:" gwc caller.o -o never
has "undefined reference to the device routine 'twice'" said
is_absent never
refuses "twice.c:6:" gwc caller.o libincomplete.a -o never
has "'next'" said

gwc -acc=multicore -c next.c -o cpu_next.o
refuses 'next.c was not compiled for that target' gwc caller.o twice.o cpu_next.o -o never
is_absent never

# A CPU calls the routine itself, whatever a GPU is bound to.
sed '/^#pragma acc routine/c long bound(long value) { return 2 * value + 1; }\n#pragma acc routine seq bind(bound)' \
    caller.c >bound.c
gwc -acc=emulate bound.c -o bound
prints 1000000 ./bound
refuses "undefined reference to the device routine 'twice'" gwc -acc=emulate,host bound.c -o never
has "'bind' does not replace" said

printf 'GANGWAY\0\x63\0\0\0\0\0\0\0' >record
objcopy --update-section .gangway.link=record next.o future.o
refuses 'format 99' gwc caller.o twice.o future.o -o never
left_nothing_behind
