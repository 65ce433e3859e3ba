#!/usr/bin/env bash
# -acc=routineseq offers other files each procedure that can run on a device.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >outer.c <<'END'
#include <stdio.h>
int inner(int), logged(int);
int outer(int n) { return 2 * inner(n); }
int noisy(int n) { return logged(n); }
int wide(int n) { long double x = n; return (int)(x / 3); }
int wider(int n) { return wide(n) + 1; }
END
cat >inner.c <<'END'
#include <stdio.h>
int inner(int n) { return n + 1; }
int logged(int n) { return fprintf(stderr, "%d", n); }
END
cat >user.c <<'END'
#include <stdio.h>
int CALLED(int);
int main(void) {
    int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += CALLED(i);
    printf("%d\n", sum);
}
END
says "No device version for other files: it calls 'wide'" acc -acc=routineseq -Minfo -c outer.c inner.c
has fprintf said
lacks error: said
ar rc libparts.a inner.o outer.o
is_quiet acc -DCALLED=outer user.c libparts.a
prints_everywhere 10100 ./a.out
refuses "outer.c:4:" gwc -acc=host -DCALLED=noisy user.c libparts.a
has "undefined reference to the device routine 'logged'" said

cat >steps.f90 <<'END'
module steps
contains
  subroutine double(n)
    n = 2 * n
  end subroutine
  subroutine save_it(n)
    open (n)
  end subroutine
end module
END
printf '%s\n' 'use steps' 'n = 21' '!$acc serial copy(n)' 'call double(n)' '!$acc end serial' \
    "print '(i0)', n" end >user.f90
is_quiet gwfortran -acc=emulate,routineseq steps.f90 user.f90
prints 42 ./a.out
