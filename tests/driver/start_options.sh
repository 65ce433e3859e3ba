#!/usr/bin/env bash
# Options that hold for a whole program, whichever step is given them; and loop bounds.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

traps() {
    local status=0
    { "$@" >said 2>&1 || status=$?; } 2>shell_said
    ((status == 128 + 8)) || fail "'$*' ended with status $status, not by SIGFPE: $(cat said)"
}

cat >divide.c <<'END'
#include <stdio.h>
int main(int count, char **arguments) {
    static double a[100000];
    const double zero = count - 1;
#pragma acc parallel loop num_gangs(2)
    for (int i = 0; i < 100000; i++)
        a[i] = 1 / (i < 99999 ? 1 : zero);
    printf("%g %g\n", a[99999], 1e-300 / (1e10 + zero));
}
END
gwc -acc=multicore -Ktrap=fp -c divide.c
gwc divide.o -o compiled_with
ACC_NUM_CORES=2 traps ./compiled_with
gwc -Ktrap=divz -S divide.c
gwc divide.s -o assembled
traps ./assembled
gwc -c divide.c
gwc -Ktrap=divz divide.o -o linked_with
traps ./linked_with
gwc -Ktrap=fp -Ktrap=none,inv -Mflushz divide.o -o flushing
prints 'inf 0' ./flushing
printf '%s\n' 'x = command_argument_count()' 'print *, x / x' end >invalid.f90
gwfortran -Ktrap=inv invalid.f90 -o invalid
traps ./invalid

cat >fresh.c <<'END'
#include <openacc.h>
#include <stdio.h>
int main(void) {
    int a[100], b[100], c[100], sum = 0, n = 10, trips = 0;
    int *d = acc_malloc(sizeof a);
    acc_create(c, sizeof c);
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop create(a) copyout(b) present(c) deviceptr(d) reduction(+ : sum)
        for (int i = 0; i < 100; i++)
            sum += ++a[i] + ++b[i] + c[i] + d[i];
    }
#pragma acc data copyin(n)
    {
        n = 20;
#pragma acc kernels loop reduction(+ : trips)
        for (int i = 0; i < n; i++)
            trips++;
    }
    printf("%d %d\n", sum, trips);
}
END
gwc -acc=emulate -gpu=zeroinit,tripcount:device -c fresh.c
gwc fresh.o -o fresh
prints '600 10' ./fresh
gwc -acc=emulate -c fresh.c
gwc -ta=tesla:time,zeroinit fresh.o -o timed
says '600 20' ./timed
has 'Accelerator Kernel Timing data' said
NV_ACC_TIME=0 says '600 20' ./timed
lacks Timing said
left_nothing_behind
