#!/usr/bin/env bash
# gwfortran's source forms, preprocessing and kinds hold in regions as they do in host code.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

emulated() {
    gwfortran -acc=emulate "$@"
}

cat >kinds.f90 <<'END'
integer :: sizes(4)
!$acc serial copyout(sizes)
sizes = [kind(1), kind(.true.), kind(1.0), kind(1d0)]
!$acc end serial
print '(8i2)', sizes, kind(1), kind(.true.), kind(1.0), kind(1d0)
end
END
while read -r integer real double options; do
    read -r -a words <<<"$options"
    is_quiet emulated "${words[@]}" kinds.f90
    prints "$(printf ' %s' {,}"$integer $integer $real $double")" ./a.out
done <<'END'
4 8 8 -r8
8 4 8 -i8 -r8 -r4
8 8 8 -finteger-4-integer-8 -freal-4-real-8
END

# Column 73 and on counts with -Mextend; a line that starts with !$ counts with -mp.
printf '%s\n' 'c$acc serial copyout(n)' "$(printf '%-72s' '      n = 1')+ 10" '!$    n = n + 100' \
    'c$acc end serial' "      print '(i0)', n" '      end' >columns.f
is_quiet emulated columns.f
prints 1 ./a.out
cp columns.f columns.f90
is_quiet emulated -Mfixed -Mextend -mp columns.f90
prints 111 ./a.out
is_quiet emulated -x f77 - <columns.f
prints 1 ./a.out

mkdir include
echo 'integer, parameter :: step = 3' >include/step.inc
cat >macros.f90 <<END
include 'step.inc'
#if defined __GANGWAY__ && _OPENACC >= 202211
!\$acc serial CLAUSE
n = $(printf 'step + %.0s' {1..30}) 0
!\$acc end serial
print '(2i3)', n, len('a\\n')
#endif
end
END
is_quiet emulated -Mpreprocess '-DCLAUSE=copyout(n)' -Iinclude -Mbackslash macros.f90
prints ' 90  3' ./a.out
cp macros.f90 macros.f
is_quiet emulated -cpp -Mfree '-DCLAUSE=copy(n)' -I include -Mnobackslash macros.f
prints ' 90  2' ./a.out
says '!$acc serial async' emulated -E -DCLAUSE=async macros.f90

cat >host.f90 <<'END'
integer :: a(2), n
read *, n
open (9, file='swapped', access='stream')
write (9) 65
close (9)
a(n) = 1
!$acc update device(a) if_present
end
END
is_quiet emulated -Mbyteswapio -Mbounds -Mrecursive -std=f2008 -pedantic -Wall -Werror host.f90
./a.out <<<2
prints ' 00 00 00 41' od -An -tx1 swapped
! ./a.out <<<3 2>said || fail 'the bounds were not checked'
has 'At line 6 of file host.f90' said

refuses "'-fpack-derived' is not supported" emulated -fpack-derived kinds.f90
says 'does not apply to the local variables' emulated -finit-local-zero -fsyntax-only kinds.f90
left_nothing_behind

# Lines that are code only under OpenACC, and CUDA Fortran under an ordinary name.
printf '%s\n' '!@acc use openacc' 'n = 0' '  !@ACC n = acc_get_num_devices( &' '!@acc& acc_device_host)' \
    '!@cuf n = 5' "print '(i0)', n" end >conditional.f90
printf '%s\n' '      n = 0' 'c@acc n = 1 +' '!@acc& 1' "      print '(i0)', n" '      end' >conditional.f
says "conditional.f90:5:1: warning: CUDA Fortran" gwfortran -acc=host -cuda -c conditional.f90
gwfortran conditional.o
prints 1 ./a.out
gwfortran -acc=host conditional.f
prints 2 ./a.out
gwfortran conditional.f90
prints 0 ./a.out
printf '%s\n' 'real, device :: a(9)' end >device.f90
refuses 'device.f90:1:5: error: CUDA Fortran is not supported' gwfortran -acc=host -c device.f90
