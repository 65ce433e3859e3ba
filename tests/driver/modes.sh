#!/usr/bin/env bash
# Each of gcc's modes, with OpenACC.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

is_quiet acc sum.c
prints_everywhere 499500 ./a.out

mkdir objects
is_quiet acc -c -g -O2 -D SCALE=2 sum.c -o objects/sum.o
gwc objects/sum.o -o linked
prints_everywhere 999000 ./linked
readelf --debug-dump=decodedline linked >lines
has sum.c lines

acc -S -g sum.c
gwc sum.s -o assembled
prints_everywhere 499500 ./assembled
says '.text' gwc -acc=multicore -S sum.c -o -

acc -E -DSCALE=3 sum.c -o expanded.i
has '#pragma acc parallel loop' expanded.i
gwc -acc=multicore expanded.i -o expanded
prints 1498500 ./expanded

gwc -acc=multicore -x c - -o piped <sum.c
prints 499500 ./piped
cp sum.c sum.text
gwc -acc=multicore -x c sum.text -x none -o named
prints 499500 ./named

is_quiet acc -fsyntax-only sum.c
is_absent sum.o
gwc -acc=multicore -c sum.c next.c
exists sum.o
exists next.o

gwc -acc=multicore -O2 -flto sum.c -o optimized
prints 499500 ./optimized
gwc -acc=multicore -static sum.c -o alone 2>messages
prints 499500 ./alone
gwc++ -acc=multicore sum.c -o as_cplusplus
prints 499500 ./as_cplusplus
left_nothing_behind
