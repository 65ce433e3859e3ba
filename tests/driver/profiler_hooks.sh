#!/usr/bin/env bash
# NVTX, times by function, and the ways in which a tool is loaded.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

shows() {
    grep -qaE -- "$1" said || fail "no '$1' in: $(cat said)"
}

gcc -shared -fPIC nvtx_tool.c -o nsight.so

# The functions' own time, here mostly a sleep, is the first thing to port.
gwc++ -Mprof=func -O2 -c profiled.c
gwc++ profiled.o -o functions
prints 10 ./functions
says 'Host functions' gwprof -- ./functions
shows ' 10 +profiled.c:11 +observe\(\)$'
shows '^  [0-9]\. observe\(\) \(profiled.c:11\) spent'
says 'push observe()' env "NVTX_INJECTION64_PATH=$PWD/nsight.so" ./functions
has 'push step' said
[[ $(grep -ac '^push' said) == $(grep -ac '^pop' said) ]] || fail "unbalanced: $(cat said)"

gwfortran -acc=emulate -Minstrument profiled.f90 -cudalib=nvtx -lnvhpcwrapnvtx -o heat
prints 5 ./heat
says 'copied 5 times at profiled.f90:6; put a data region round the loop that calls relax' \
    env "NVTX_INJECTION64_PATH=$PWD/nsight.so" gwprof --trace heat.json -- ./heat
has 'push last' said
shows ' 5 .* padded$'
shows ' 1 .* here$'
shows ' 5 +profiled.f90:3 +work::relax$'
shows ' 1 +profiled.f90:16 +heat$'
has '"name":"padded"' heat.json
has '"bytes":16000' heat.json
has 'thread 0 ranges (2)' heat.json

# A program's own module of that name comes first.
mkdir modules
printf 'module nvtx\ninteger :: own = 3\nend\n' >own.f90
printf 'use nvtx\nprint "(i0)", own\nend\n' >user.f90
gwfortran -acc=multicore -module modules own.f90 user.f90 -o own
prints 3 ./own

for name in first second; do
    gwc -shared -fPIC "-DTOOL=\"$name\"" callback_tool.c -o "lib$name.so"
done
gwc -acc=multicore -c sum.c
gwc sum.o -o sum
says 'first saw a launch at sum.c:' env "ACC_PROFLIB=./libfirst.so; ./libsecond.so" ./sum
has 'second saw' said
says 'first saw' env LD_PRELOAD=./libfirst.so ./sum
refuses 'ACC_PROFLIB: cannot load ./missing.so' env ACC_PROFLIB=./missing.so ./sum
refuses 'does not define acc_register_library' env ACC_PROFLIB=./nsight.so ./sum
gwc sum.o -DTOOL='"linked"' callback_tool.c -o linked
says 'linked saw' ./linked
gwc sum.o -Wl,--no-as-needed ./libsecond.so -o shared
says 'second saw' ./shared
gwc -static sum.o -DTOOL='"static"' callback_tool.c -o static 2>messages
says 'static saw' gwprof -- ./static
has '1 launches' said

gwc -acc=emulate -gpu=managed -O1 migrating.c -o migrating
says 'Managed memory that host code called back' gwprof -- ./migrating
shows ' 6 .* field +migrating.c:11 +main$'
shows ' field +migrating.c:14 +main$'
lacks 'not timed' said

# These two need no OpenACC.
says 'Intensity = 0.50 (1 operation, 2 memory accesses)' gwc -c -MD -Minfo=intensity migrating.c
has 'migrating.o: migrating.c' migrating.d
says 'optimized: loop vectorized' gwc -c -O3 -Minfo=all migrating.c
