# shellcheck shell=bash
# The checks that driver/mpi_*.sh make of one MPI library each, on top of shell.sh and examples.sh.

# use_mpi SUFFIX: Debian's commands for each library end in its name. Fails if it is not installed.
use_mpi() {
    mpi=$1
    export OMPI_CC=gwc OMPI_FC=gwfortran MPICH_CC=gwc MPICH_FC=gwfortran ACC_DEVICE_TYPE=emulate
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_odls_base_sigkill_timeout=0
    command -v "mpirun.$mpi" >/dev/null
}

# ranks COUNT COMMAND...: each rank's standard error is left in trace.RANK.
ranks() {
    rm -f trace.*
    # shellcheck disable=SC2016 # each rank's shell expands it
    "mpirun.$mpi" -n "$1" sh -c 'exec "$@" 2>"trace.${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"' sh "${@:2}"
}

# The bytes that each call downloaded and uploaded, over all ranks, with its large-count and
# persistent forms.
moved_by_calls() {
    awk '$5 ~ /^function=MPI_/ {
            call = substr($5, 14)
            sub(/_(c|init)$/, "", call)
            calls[call]
            bytes[call, $1] += substr($NF, 7)
        }
        END { for (call in calls) print call, bytes[call, "download"] + 0, bytes[call, "upload"] + 0 }' \
        trace.* | LC_ALL=C sort
}

check_device_buffers() {
    "mpicc.$mpi" -acc=emulate "$TESTS/driver/mpi/buffers.c" -o buffers
    prints '14 agree' ranks 3 env NV_ACC_NOTIFY=2 ./buffers
    moved_by_calls | diff "$TESTS/driver/mpi/moved.txt" - || fail "the calls moved other bytes"

    gcc -shared -fPIC "$TESTS/driver/mpi/aware.c" -o aware.so
    prints '14 agree' ranks 3 env NV_ACC_NOTIFY=2 "LD_PRELOAD=$PWD/aware.so" ./buffers
    prints '' moved_by_calls

    "mpicc.$mpi" -acc=emulate -gpu=managed "$TESTS/driver/mpi/buffers.c" -o managed
    prints '14 agree' ranks 3 ./managed

    says "MPI_Get: this call takes a GPU's memory only if" ./buffers window
    refuses 'MPI_Bcast: runtime error: a buffer of 80000 bytes' ./buffers overrun
}

check_fortran() {
    local binding
    for binding in 77 90 8; do
        "mpif90.$mpi" -acc=emulate -w "-DBINDING=$binding" "$TESTS/driver/mpi/halos.F90" -o halos
        prints '3242 6' ranks 2 env NV_ACC_NOTIFY=2 ./halos
        prints $'Allreduce 32 32\nIrecv 224 224\nIsend 224 0' moved_by_calls
    done
    prints '3242 6' ranks 2 env NV_ACC_NOTIFY=2 GANGWAY_CUDA_AWARE_MPI=1 ./halos
    prints '' moved_by_calls
}

# Says whether the halos went both ways between the bulk's launch and the first wait for it.
first_exchange() {
    awk '/function=collide.* queue=1 / { is_running = 1 }
        is_running && /^download.*MPI_Isend/ { has_sent = 1 }
        is_running && has_sent && /^upload.*MPI_Irecv/ { print "overlapped"; exit }
        is_running && /^wait.* queue=1/ { exit }' "$1"
}

# same_field RANKS [NAME=VALUE]...
same_field() {
    says "field checksum  $checksum" ranks "$1" env "${@:2}" ./d2q37-mpi rayleigh-taylor 30 12 8 flow.ppm
    cmp flow.ppm alone.ppm
}

check_d2q37() {
    enter_example d2q37
    make -s d2q37-mpi "MPICC=mpicc.$mpi" ACC=-acc=emulate
    says time ranks 1 ./d2q37-mpi rayleigh-taylor 30 12 8 alone.ppm
    is_between -1e-14 1e-14 'mass change'
    checksum=$(figure 'field checksum')

    same_field 2 NV_ACC_NOTIFY=11
    has 'device=0 queue=1' trace.1
    prints overlapped first_exchange trace.1
    same_field 4 NV_ACC_NOTIFY=1 GANGWAY_EMULATE_DEVICES=2
    has 'device=0 queue=1' trace.2
    has 'device=1 queue=1' trace.3
    lacks 'device=0' trace.3
}
