#!/usr/bin/env bash
# With -g and no optimization, gdb stops on the user's lines inside a multicore region.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >stepped.c <<'END'
static int twice(int n) {
    return 2 * n;
}
int main(void) {
    int a[100], sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; i++) {
        a[i] = twice(i + 21);
        sum += a[i];
    }
    return sum == 0;
}
END
gwc -acc=multicore -g stepped.c
says 'sum += a[i]' gdb -nx -batch -ex 'tbreak stepped.c:9' -ex 'break stepped.c:11' -ex run \
    -ex backtrace -ex 'info locals' -ex continue -ex backtrace ./a.out
grep -qE '^#0  main_6_cpu.* at .*stepped.c:9$' said || fail "not in the kernel: $(cat said)"
grep -qE '^i_[0-9]+ = 0$' said || fail "no index: $(cat said)"
grep -qE '^#0  main \(\) at .*stepped.c:11$' said || fail "a false stop: $(cat said)"

printf '%s\n' 'real :: a(100)' '!$acc kernels' 'do i = 1, 100' '  x = i' '  a(i) = x' 'end do' \
    '!$acc end kernels' 'print *, a(7)' end >stepped.f90
gwfortran -acc=multicore -g stepped.f90
says 'x = i' gdb -nx -batch -ex 'break stepped.f90:4' -ex run -ex next -ex backtrace ./a.out
grep -qE '^#0  .*_cpu_.* at .*stepped.f90:5$' said || fail "not on the next line: $(cat said)"
