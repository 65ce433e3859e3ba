#!/usr/bin/env bash
# Without -acc the driver is gcc, but it finds the OpenACC header and library.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

is_quiet gwc sum.c -o plain
prints 499500 ./plain
readelf --dynamic plain >dynamic
lacks gangway dynamic
lacks PATH dynamic
gwc -O2 -c sum.c -o ours.o
gcc -O2 -c sum.c -o theirs.o
cmp ours.o theirs.o

echo '_OPENACC __GANGWAY__' >macros.c
prints '_OPENACC 1' gwc -E -P macros.c
prints '202211 1' gwc -acc -E -P macros.c
prints '202211 1' gwc -fopenacc -E -P macros.c
prints '_OPENACC 1' gwc -acc -noacc -E -P macros.c

cat >library.c <<'END'
#include <openacc.h>
#include <stdio.h>
int main(void) { printf("%d\n", acc_get_num_devices(acc_device_host)); }
END
gwc library.c -o library
prints 1 ./library
gwc -flto -fopenmp library.c -lgomp -o library
readelf --dyn-syms --wide library >symbols
has acc_get_num_devices@GANGWAY symbols

says Gangway gwc --version
says 'gwc++ (Gangway)' gwc++ --version
says -Minfo gwc --help
says 'gcc version' gwc -v
prints "$(gcc -dumpmachine)" gwc -dumpmachine
refuses 'no input files' gwc
refuses 'No such file' gwc -acc absent.c
says multicore gwinfo
