#!/usr/bin/env bash
# CMake takes gwc and gwfortran as its compilers, and finds OpenACC.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(User C Fortran)
find_package(OpenACC REQUIRED)
add_library(routines STATIC twice.c next.c)
target_link_libraries(routines PUBLIC OpenACC::OpenACC_C)
add_executable(caller caller.c)
target_link_libraries(caller PRIVATE routines)
add_executable(counting main.F90 counter.f90)
target_link_libraries(counting PRIVATE OpenACC::OpenACC_Fortran)
END
cat >counter.f90 <<'END'
module counter
  integer :: total = 0
  !$acc declare copyin(total)
end module
END
cat >main.F90 <<'END'
use counter
!$acc serial
total = total + _OPENACC / 100000
!$acc end serial
!$acc update self(total)
print '(i0)', total
end
END
CC=gwc FC=gwfortran says 'Found OpenACC_C' cmake -S . -B built
MAKEFLAGS='' says 'Built target caller' cmake --build built
prints 1000000 built/caller
prints 2 built/counting
ldd built/caller >libraries
has libgangway libraries
