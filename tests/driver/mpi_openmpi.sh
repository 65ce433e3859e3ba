#!/usr/bin/env bash
# Programs that run on several ranks of Open MPI.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"
# shellcheck source=tests/support/examples.sh
. "$TESTS/support/examples.sh"
# shellcheck source=tests/support/mpi.sh
. "$TESTS/support/mpi.sh"

use_mpi openmpi || { echo "Open MPI is not installed; make test installs it" && exit 0; }
check_device_buffers
check_fortran
check_d2q37

same_field 2 NV_ACC_NOTIFY=1 PGI_ACC_SYNCHRONOUS=1
has function=collide trace.0
lacks queue= trace.0

make -s -B d2q37-mpi MPICC=mpicc.openmpi ACC="-acc=emulate -gpu=managed -DSTAGE=3"
same_field 2
