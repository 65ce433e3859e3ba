#!/usr/bin/env bash
# Programs that run on several ranks of MPICH, where this machine has it.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"
# shellcheck source=tests/support/examples.sh
. "$TESTS/support/examples.sh"
# shellcheck source=tests/support/mpi.sh
. "$TESTS/support/mpi.sh"

use_mpi mpich || { echo "MPICH is not installed" && exit 0; }
check_device_buffers
check_fortran
check_d2q37

make -s -B d2q37-mpi MPICC=mpicc.mpich ACC="-acc=emulate -gpu=managed -DSTAGE=3"
same_field 2
