#!/usr/bin/env bash
# CMake takes gwc as its C compiler, and finds OpenACC.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(User C)
find_package(OpenACC REQUIRED)
add_library(routines STATIC twice.c next.c)
target_link_libraries(routines PUBLIC OpenACC::OpenACC_C)
add_executable(caller caller.c)
target_link_libraries(caller PRIVATE routines)
END
CC=gwc says 'Found OpenACC_C' cmake -S . -B built
MAKEFLAGS='' says 'Built target caller' cmake --build built
prints 1000000 built/caller
ldd built/caller >libraries
has libgangway libraries
