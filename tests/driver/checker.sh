#!/usr/bin/env bash
# -acc=check reports just what the programs in checker/ expect, each once. A comment "fault: A | B"
# or "note: A | B" asks for a report at its line that has those texts. In them, @NAME stands for the
# file and line of the comment "mark: NAME".
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cp "$TESTS"/driver/checker/* .

# judge SOURCE COMMAND...: notes that nothing asks for are allowed, unless the source is clean.*
judge() {
    local source=$1 status=0 wanted=0
    timeout 60 "${@:2}" >output 2>said || status=$?
    ! grep -qE '(//|!) fault: ' "$source" || wanted=1
    ((status == wanted)) || fail "$source ended with status $status: $(cat said)"
    has "done" output
    awk -v source="$source" -f judge.awk "$source" said || fail "$source was misjudged"
}

gwc -acc=check -O2 faults.c -o faults
judge faults.c ./faults
gwfortran -acc=check -O2 faults.f90 -o faults
judge faults.f90 ./faults
gwc++ -acc=check faults.cpp -o faults
judge faults.cpp ./faults
gwc -acc=check -gpu=managed -O1 managed.c -o managed
judge managed.c ./managed

# One of its files is plain C, and one has kernels that are not checked. The link has no option.
gcc -O2 -c plain.c
gwc -acc=emulate -O2 -c unchecked.c
gwc -acc=gpu -acc=check -mp -O2 -c clean.c
gwc -mp clean.o plain.o unchecked.o -o clean
judge clean.c env GANGWAY_EMULATE_DEVICES=2 ./clean
has "the kernels of unchecked.c are not checked" said

gwc -acc=check,strict -w inferred.c -o inferred 2>said
judge inferred.c ./inferred
refuses "absent.c:4: runtime error: a is not present" sh -c 'gwc -acc=check absent.c && ./a.out'
refuses "cannot be linked with -static" gwc -static clean.o plain.o unchecked.o
refuses "cannot be combined with the address" gwc -acc=check -fsanitize=address -c plain.c
refuses "not supported with managed memory" gwc -acc=emulate -gpu=autocompare,managed -c plain.c
refuses "which -stdpar turns on; add -gpu=nomanaged" gwfortran -stdpar -gpu=autocompare faults.f90

# The iterations of a do concurrent may all use one variable as scratch space.
gwfortran -stdpar -acc=check concurrent.f90 -o concurrent 2>said
judge concurrent.f90 ./concurrent

if command -v mpif90 >/dev/null; then
    export OMPI_CC=gwc OMPI_FC=gwfortran MPICH_CC=gwc MPICH_FC=gwfortran
    export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1
    mpicc -acc=check -O1 messages.c -o messages
    judge messages.c ./messages
    mpif90 -acc=check -O1 messages.f90 -o messages
    judge messages.f90 ./messages
fi
