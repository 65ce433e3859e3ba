#!/usr/bin/env bash
# Modules across files: gfortran's module files, our supplements to them, and large programs.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

emulated() {
    gwfortran -acc=emulate "$@"
}

# split_units NAME: the units of a test program, as NAME0.f90, NAME1.f90 and so on.
split_units() {
    csplit -s -n 1 -f "$1" -b %d.f90 "$TESTS/programs/fortran_names/$1.f90" \
        '/^end \(sub\)\?module/+1' '{*}'
}

# ---- Each unit by itself, in a parallel build ----

split_units modules
cat >Makefile <<END
program: modules0.o modules1.o modules2.o modules3.o modules4.o modules5.o
	gwfortran -acc=$TARGETS -gpu=${TEST_GPU:-cc90} \$^ -o \$@
%.o: %.f90
	gwfortran -acc=$TARGETS -gpu=${TEST_GPU:-cc90} -Wno-align-commons -c \$<
modules1.o: modules0.o
modules3.o: modules2.o
modules4.o: modules3.o
modules5.o: modules1.o modules2.o
END
is_quiet env -u MAKEFLAGS make -s -j4
prints_everywhere ' ok' ./program

# A supplement is the same each time, and gfortran does not mind it.
cp vectors.mod earlier
rm vectors.mod
emulated -c modules1.f90 -o again.o
cmp earlier vectors.mod
echo 'use vectors; print "(f3.1)", norm(vector(3d0, 4d0)); end' >plain_user.f90
gfortran -c plain_user.f90
acc_fortran plain_user.o modules0.o modules1.o -o plain_user
prints 5.0 ./plain_user

# ---- Modules that plain gfortran compiled ----

split_units layout
gfortran -c layout0.f90
acc_fortran layout1.f90 layout0.o -o layout
prints_everywhere ' ok' ./layout

cat >library.f90 <<'END'
module inner
  use, intrinsic :: iso_c_binding
  integer, parameter :: depth = 3
  real :: values(0:depth) = [1, 2, 3, 4], first, second
  equivalence (first, second)
  type :: cell
    integer :: id = 7
    type(c_ptr) :: address = c_null_ptr
  end type
end module
module library
  use inner, renamed => values, box => cell
  use, intrinsic :: iso_fortran_env, only: int8
end module
END
cat >user.f90 <<'END'
use library
type(box) :: boxes(2)
first = 10
total = 0
!$acc parallel loop reduction(+:total) copyout(boxes)
do i = 1, 2
  boxes(i) = box()
  total = total + renamed(depth) + second + int8 + c_double
end do
print '(i0)', sum(boxes%id) + nint(total)
end
END
gfortran -c library.f90
rm inner.mod
acc_fortran user.f90 library.o -o user
prints_everywhere 60 ./user

# Each spelling of each operator has its own place in the file.
echo 'integer :: n' >operands.f90
number=0
for operator in + - '*' / '**' // .and. .or. .eqv. .neqv. == /= '>' '>=' '<' '<=' \
    .eq. .ne. .gt. .ge. .lt. .le.; do
    number=$((number + 1))
    cat >>operators.f90 <<END
module operator$number
  use layouts
  interface operator($operator)
    module procedure apply
  end interface
contains
  pure integer function apply(left, right)
    type(base), intent(in) :: left, right
    apply = $number + left%a * right%a
  end function
end module
END
    cat >>operands.f90 <<END
block
  use operator$number
  type(base) :: x
  !\$acc serial copyout(n)
  n = x $operator x
  !\$acc end serial
  if (n /= $number) error stop $number
end block
END
done
echo 'print "(i0)", n; end' >>operands.f90
emulated -c operators.f90
emulated operands.f90 operators.o layout0.o -o operands
prints 22 ./operands

# ---- A supplement keeps its own options, source form and lines ----

cat >promoted.f <<'END'
      module promoted
      use library
      private
      public third, broken
      contains
      pure real function third(n)
      intent(in) n
      call divide(real(abs(n)), third)
      end function
      pure subroutine divide(x, y)
      intent(in) x
      intent(out) y
      y = x / 3.0
      end subroutine
      pure subroutine broken(x)
      intent(inout) x
      x = x + real(real(x, 16))
      end subroutine
      end module
END
cat >thirds.f90 <<'END'
use promoted
real(8) :: x
!$acc serial copyout(x)
x = third(1)
!$acc end serial
print '(l1)', x == 1d0 / 3
end
END
emulated -r8 -c promoted.f
mv library.mod elsewhere
emulated thirds.f90 promoted.o -o thirds
prints T ./thirds
sed 's/x = third(1)/call broken(x)/' thirds.f90 >breaks.f90
refuses promoted.f:17: emulated -c breaks.f90

# ---- A shared library's private variable, which its routine reads ----

cat >hidden.f90 <<'END'
module hidden
  private
  public shifted
  integer :: shift = 40
  !$acc declare copyin(shift)
contains
  integer function shifted(n)
    !$acc routine seq
    shifted = n + shift
  end function
end module
END
cat >shifts.f90 <<'END'
use hidden
!$acc serial copyout(n)
n = shifted(2)
!$acc end serial
print '(i0)', n
end
END
acc_fortran -fPIC -shared hidden.f90 -o libhidden.so
acc_fortran shifts.f90 ./libhidden.so -o shifts
prints_everywhere 42 ./shifts

# ---- Files that cannot be read ----

cp promoted.mod whole
gzip -dc whole | sed '/^gangway supplement/,$d' | gzip >promoted.mod
echo 'gangway supplement format 999' | gzip >>promoted.mod
refuses "promoted.mod' is from a newer Gangway" emulated -c thirds.f90
head -c -20 whole >promoted.mod
refuses "promoted.mod' is damaged" emulated -c thirds.f90
gzip -dc whole | sed "1s/version '[0-9]*'/version '14'/" | gzip >promoted.mod
refuses version emulated -c thirds.f90
rm promoted.mod
refuses promoted.mod emulated -c thirds.f90

# ---- A long chain of constants ----

{
    echo 'integer, parameter :: p0 = 0'
    seq 20000 | awk '{ print "integer, parameter :: p" $1 " = p" $1 - 1 " + 1" }'
    printf '!$acc serial copyout(n)\nn = p20000\n!$acc end serial\nprint "(i0)", n\nend\n'
} >chain.f90
emulated chain.f90 -o chain
prints 20000 ./chain
left_nothing_behind
