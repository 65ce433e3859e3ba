#!/usr/bin/env bash
# gcc's warnings survive, and a failure leaves nothing behind.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >warned.c <<'END'
void fill(int *a, unsigned n, int gangs) {
#pragma acc parallel loop copyout(a[0:n]) num_gangs(gangs)
    for (int i = 0; i < n; i++)
        a[i] = 1 << 40;
}
END
says 'warned.c:4:18: warning: left shift' gwc -acc=host -c warned.c
(($(grep -c 'left shift' said) == 1)) || fail "the warning is repeated: $(cat said)"
says sign-compare gwc -acc=host -Wall -Wextra -c warned.c
lacks unused said
lacks pragma said
is_quiet gwc -acc=host -w -c warned.c
refuses 'left shift' gwc -acc=host -Werror -c warned.c
is_absent warned.o
is_quiet acc -Wall -Wextra -Wpedantic -Werror -std=c99 -c sum.c

cat sum.c - >broken.c <<<'int later(void) { return undeclared; }'
refuses undeclared gwc -acc=host broken.c next.c -o never
is_absent never

cat >crashing <<'END'
#!/bin/sh
kill -SEGV $$
END
chmod +x crashing
GANGWAY_CC=$PWD/crashing refuses 'working on sum.c, crashed' gwc -acc=host -c sum.c
GANGWAY_CC=$PWD/absent refuses 'cannot run' gwc -acc=host -c sum.c
refuses absent/sum.o gwc -acc=host -c sum.c -o absent/sum.o

# A host compiler that interrupts the driver.
cat >interrupting <<'END'
#!/bin/sh
kill -TERM $PPID
exec sleep 100
END
chmod +x interrupting
status=0
GANGWAY_CC=$PWD/interrupting gwc -acc=host -c sum.c -o stopped.o || status=$?
((status == 128 + 15)) || fail "ended with status $status"
is_absent stopped.o
left_nothing_behind
