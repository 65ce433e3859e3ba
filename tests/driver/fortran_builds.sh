#!/usr/bin/env bash
# gwfortran in builds: modes, modules, rules for make, messages, and links with C and C++.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

emulated() {
    gwfortran -acc=emulate "$@"
}

mkdir source modules
echo 'integer, parameter :: factor = 2' >source/factor.inc
cat >source/scaling.f90 <<'END'
module scaling
  include 'factor.inc'
contains
  pure integer function scaled(n)
    !$acc routine seq
    integer, intent(in) :: n
    scaled = factor * n
  end function
end module
END
cat >source/total.F90 <<'END'
integer(c_int) function total() bind(c)
  use, intrinsic :: iso_c_binding
  use scaling
  character(8) :: text
  n = 0
  !$acc parallel loop reduction(+:n)
  do i = 1, 10
    n = n + scaled(i)
  end do
  write (text, '(i8)') n
  read (text, *) total
end function
END
printf '#include <stdio.h>\nint total(void);\nint main(void) { printf("%%d\\n", total()); }\n' >main.c
printf '#include <iostream>\nextern "C" int total();\nint main() { std::cout << total(); }\n' >main.cpp

is_quiet acc_fortran -g -MD -module modules -c source/scaling.f90 source/total.F90
has 'modules/scaling.mod' scaling.d
has 'source/factor.inc' scaling.d
has 'total.o' total.d
has 'modules/scaling.mod' total.d
lacks "$TMPDIR" total.d
readelf --debug-dump=info total.o >information
has source/total.F90 information
lacks host.f90 information

# The same bytes again, and a module that did not change keeps its time, also through -M.
cp total.o first.o
touch -d 2001-01-01 modules/scaling.mod
is_quiet acc_fortran -g -MD -J modules -c source/scaling.f90 source/total.F90
cmp first.o total.o
says source/factor.inc emulated -M -J modules source/scaling.f90
prints 2001 date -r modules/scaling.mod +%Y
is_quiet gfortran -fsyntax-only -I modules source/total.F90

is_quiet gwc main.c total.o scaling.o
prints_everywhere 110 ./a.out
is_quiet gwfortran main.cpp total.o scaling.o
prints 110 ./a.out
is_quiet gwc++ -acc=emulate -r8 -J modules source/scaling.f90 source/total.F90 main.cpp
prints 110 ./a.out
is_quiet emulated -S -J modules source/scaling.f90 source/total.F90
gwfortran -static main.c total.s scaling.s 2>messages
prints 110 ./a.out
is_quiet gwfortran -J modules source/scaling.f90 source/total.F90 main.c
prints 110 ./a.out

# Two files of one name and one text, which differ in what they include.
for name in one two; do
    mkdir $name
    printf '%s\n' "include 'head.inc'" '!$acc serial' 'n = step' '!$acc end serial' end >$name/part.f90
    printf '%s\n' "subroutine $name" "integer, parameter :: step = $RANDOM" >$name/head.inc
    (cd $name && emulated -c part.f90)
done
is_quiet gwfortran main.c total.o scaling.o one/part.o two/part.o

printf '%s\n' 'real :: unused' '!$acc serial' '!$acc end serial' 'end' >warned.f90
says 'warned.f90:1:' emulated -Wall -c warned.f90
refuses 'Unused variable' emulated -Wall -Werror -c warned.f90
is_absent warned.o
printf '%s\n' '!$acc serial' '!$acc end serial' 'call missing(' 'end' >wrong.f90
refuses 'wrong.f90:3:' emulated -fsyntax-only wrong.f90
refuses 'absent.f90' emulated absent.f90
says 'gfortran' emulated '-###' -c warned.f90
left_nothing_behind
