# shellcheck shell=bash
# For the tests in driver/. Each starts in an empty folder, with the commands on its PATH, and with
# copies of the files in driver/files/.
set -euo pipefail

cp "$TESTS"/driver/files/* .
mkdir temporary
export TMPDIR=$PWD/temporary OMP_WAIT_POLICY=passive

fail() {
    echo "line ${BASH_LINENO[-2]}: $*"
    exit 1
}
trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR

# prints TEXT COMMAND...: the command succeeds, and TEXT is all of its standard output.
prints() {
    local output
    output=$("${@:2}") || fail "'${*:2}' ended with status $?"
    [[ $output == "$1" ]] || fail "'${*:2}' printed '$output', not '$1'"
}

# prints_everywhere TEXT PROGRAM...: the same, on each device.
prints_everywhere() {
    local device
    for device in $DEVICES; do
        prints "$1" env "ACC_DEVICE_TYPE=$device" "${@:2}"
    done
}

# has TEXT FILE, lacks TEXT FILE
has() {
    grep -qaF -- "$1" "$2" || fail "no '$1' in $2: $(head -c 2000 "$2")"
}

lacks() {
    ! grep -qaF -- "$1" "$2" || fail "'$1' in $2: $(head -c 2000 "$2")"
}

# says TEXT COMMAND...: the command succeeds, with TEXT among its output, which stays in `said`.
says() {
    "${@:2}" >said 2>&1 || fail "'${*:2}' ended with status $?: $(cat said)"
    has "$1" said
}

is_quiet() {
    "$@" >said 2>&1 || fail "'$*' ended with status $?: $(cat said)"
    [[ ! -s said ]] || fail "'$*' said: $(cat said)"
}

# refuses TEXT COMMAND...: the command ends with status 1, with TEXT among its output.
refuses() {
    local status=0
    "${@:2}" >said 2>&1 || status=$?
    ((status == 1)) || fail "'${*:2}' ended with status $status, not 1: $(cat said)"
    has "$1" said
}

exists() {
    [[ -e $1 ]] || fail "$1 is missing"
}

is_absent() {
    [[ ! -e $1 ]] || fail "$1 exists"
}

left_nothing_behind() {
    [[ -z $(ls -A temporary) ]] || fail "temporary files were left: $(ls -R temporary)"
}

has_nvrtc() {
    [[ $TARGETS == *gpu* ]]
}

# Builds for every device; one generation of GPU keeps the tests quick.
acc() {
    gwc "-acc=$TARGETS" "-gpu=${TEST_GPU:-cc90}" "$@"
}

acc_fortran() {
    gwfortran "-acc=$TARGETS" "-gpu=${TEST_GPU:-cc90}" "$@"
}
