#!/usr/bin/env bash
# Which GPU code an object holds, and what happens without NVRTC.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

GANGWAY_CUDA_HOME=$PWD says 'CPU only' gwc -acc sum.c -o cpu_only
(($(wc -l <said) == 1)) || fail "more than one line: $(cat said)"
prints 499500 ./cpu_only
GANGWAY_CUDA_HOME=$PWD refuses GANGWAY_CUDA_HOME gwc -acc=gpu sum.c -o never
is_absent never
GANGWAY_CUDA_HOME=$PWD says 'set GANGWAY_CUDA_HOME' gwinfo
has_nvrtc || exit 0

mkdir kept
gwc -acc -gpu=cc80 -gpu=cc89,keep,nofma -c sum.c -o kept/sum.o
for file in host.i launch.c cpu.c gpu.cu cc80.cubin cc89.cubin; do
    exists "kept/sum.$file"
done
is_absent kept/sum.cc90.cubin
has .entry kept/sum.cc*.ptx

cp sum.c 'the "best" sum.c'
is_quiet gwc -acc=gpu -gpu=cc90,lineinfo -c 'the "best" sum.c' -o quoted.o

says 'cannot build for cc35' gwc -ta=tesla:cc35 sum.c -o old
prints 499500 ./old

acc -g -c sum.c -o first.o
acc -g -c sum.c -o second.o
cmp first.o second.o
