#!/usr/bin/env bash
# Gangway's own options, and those that it refuses.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

says 'Generating' gwc -acc=multicore,emulate -Minfo=accel -c sum.c
is_quiet gwc -ta=multicore -fast -Mnofma -mp -Minform=inform sum.c -o old
prints 499500 ./old
says '==== after inline' gwc -acc=host --gangway-dump=inline -c sum.c

for option in -gpu=redundant -Mupcase; do
    refuses "'$option'" gwc -acc "$option" -c sum.c
    has 'not supported' said
done
says "'-Msafeptr=all' has no effect" gwc -Msafeptr=all -gpu=unroll -c sum.c
has "'-gpu=unroll' has no effect" said
is_quiet gwc -w -Msafeptr -c sum.c
refuses "did you mean '-Minfo'" gwc -Minfos=accel -c sum.c
refuses "did you mean '-gpu='" gwc -gup=cc80 -c sum.c
refuses "did you mean 'managed'" gwc -gpu=manged -c sum.c
refuses "unknown option '-Mzebra'" gwc -Mzebra -c sum.c
says "'-fzebra' is left out" gwc -noswitcherror -fzebra -Mzebra -c sum.c
sed 's/reduction(.*)//' sum.c >inferred.c
says warning: gwc -acc=host,strict -c inferred.c
refuses 'inferred.c:11:' gwc -acc=host,verystrict -c inferred.c
is_quiet gwc -acc=host,verystrict -c sum.c
refuses "unknown value 'gpus'" gwc -acc=gpus -c sum.c
refuses "unknown value 'cc'" gwc -acc -gpu=cc -c sum.c
refuses '-stdpar is not supported for C++' gwc++ -stdpar -c sum.c
refuses 'CUDA Fortran is not supported' gwc -acc solver.cuf
refuses "missing argument to '-o'" gwc -acc sum.c -o
refuses 'same as output' gwc -acc=host sum.c -o sum.c
refuses 'multiple files' gwc -acc=host -c sum.c next.c -o both.o
refuses -fno-such-option gwc -acc=host -fno-such-option -c sum.c

printf '%s\r\n' '-acc=multicore "-DSCALE=(1 + 1)"' @rest >arguments
echo "sum.c -o 'with space'" >rest
gwc @arguments
prints 999000 './with space'
echo @endless >endless
refuses 'response files' gwc @endless
# A line too long to pass on as it is. It holds inputs: gcc takes only 128 KiB of options.
empty=$(printf 'long_name_%.0s' {1..24}).o
gcc -c -x c /dev/null -o "$empty"
for _ in {1..1000}; do echo "$empty"; done >many
gwc -acc=host @many sum.c -o long
prints 499500 ./long

says '-o never' gwc -acc -### sum.c -o never
is_absent never
says ' -E ' gwc -acc=host -v -c sum.c
left_nothing_behind
