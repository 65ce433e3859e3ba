#!/usr/bin/env bash
# A compilation that is interrupted, runs out of room or loses a tool leaves no part of its work.
# shellcheck disable=SC2016 # the dollar signs are those of directives, and of the scripts below
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

mkdir out
printf '%s\n' 'module kept' 'real :: a(9)' '!$acc declare create(a)' end >kept.f90
left_nothing() {
    [[ -z $(ls -A out) ]] || fail "left: $(ls -A out)"
    left_nothing_behind
}

# Once the module is written, it interrupts the driver, and leaves a child that would write later.
cat >interrupting <<'END'
#!/bin/bash
gfortran "$@" || exit
[[ -e out/kept.mod ]] || exit 0
stat -c %a "$TMPDIR" >mode
(sleep 100 && touch out/late) &
echo $! >orphan
kill -TERM "$DRIVER"
wait
END
chmod +x interrupting
status=0
GANGWAY_FC=$PWD/interrupting bash -c 'DRIVER=$$ exec gwfortran -acc=host -MD -J out -c kept.f90 \
    -o out/kept.o' || status=$?
((status == 128 + 15)) || fail "ended with status $status"
left_nothing
is_absent "/proc/$(cat orphan)"
prints 700 cat mode

# A limit on the size of files stands for a full disk. It stops a later step each time.
for blocks in 0 1 2 4; do
    messages=$(trap '' XFSZ && ulimit -f $blocks &&
        gwfortran -acc=emulate -g -J out -c kept.f90 -o out/kept.o 2>&1) && fail "$blocks blocks did"
    [[ $messages == *'too large'* ]] || fail "with $blocks blocks: $messages"
    left_nothing
done

# A daemon's child may have no standard streams.
timeout 60 gwc -acc=host -c sum.c -o closed.o <&- >&- 2>&-
exists closed.o

# gcc outlives the crash of its compiler proper.
printf '#!/bin/sh\nkill -SEGV $$\n' >cc1
chmod +x cc1
refuses 'working on sum.c, crashed' gwc -acc=host -B "$PWD" -c sum.c -o out/sum.o
left_nothing
