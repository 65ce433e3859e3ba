#!/usr/bin/env bash
# Setting CC, CXX and FC is enough for CMake with Ninja, and for autoconf with a parallel make.
# shellcheck disable=SC2016 # the dollar signs are those of directives and of make
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

export CC=gwc CXX=gwc++ FC=gwfortran MAKEFLAGS=
cp sum.c sum.cpp
printf '%s\n' 'module steps' contains 'integer function twice(n)' '!$acc routine seq' \
    'twice = 2 * n' 'end function' end >steps.f90
printf '%s\n' 'use steps' '!$acc serial copyout(n)' 'n = twice(21)' '!$acc end serial' \
    "print '(i0)', n + _OPENACC / 100000" end >main.F90

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(User CXX Fortran)
find_package(OpenACC REQUIRED)
add_executable(sum sum.cpp)
target_link_libraries(sum PRIVATE OpenACC::OpenACC_CXX)
add_executable(steps main.F90 steps.f90)
target_link_libraries(steps PRIVATE OpenACC::OpenACC_Fortran)
END
CXXFLAGS=-gpu=cc90 FFLAGS=-gpu=cc90 says 'Found OpenACC_CXX' cmake -G Ninja -S . -B built
says Linking ninja -C built
NV_ACC_NOTIFY=1 says 499500 built/sum
has launch said
prints 44 built/steps
says 'no work to do' ninja -C built

cat >configure.ac <<'END'
AC_INIT([user], [1])
AC_PROG_CC
AC_CHECK_HEADERS([openacc.h], [], [AC_MSG_ERROR([no header])])
AC_CHECK_FUNC([acc_wait_any], [], [AC_MSG_ERROR([no runtime])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
printf '%s\n' 'CC = @CC@' 'CFLAGS = @CFLAGS@' 'caller: caller.o twice.o next.o' >Makefile.in
autoconf
says 'supports GNU C... yes' ./configure CFLAGS='-fast -ta=multicore -Minfo=accel'
says Generating make -j 3
prints 1000000 ./caller
left_nothing_behind
