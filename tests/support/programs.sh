# shellcheck shell=bash
# Building and checking one test program. The comments in its source say how:
#
#   // flags: WORDS         more options; naming a target with -acc= replaces the default targets
#   // sources: FILES       more files to compile, usually under parts/
#   // devices: NAMES       where it runs; by default, every device that it was built for
#   // env: NAME=VALUE      its environment
#   // remark: TEXT         the compiler's messages, with -Minfo=accel, contain TEXT
#   // no-remark: TEXT      they do not
#   // error: TEXT          compiling fails, with an error on this very line that contains TEXT
#   // error at LINE: TEXT  the same, for another line
#   // fails: TEXT          the program ends with status 1, and TEXT on standard error
#   // stderr: TEXT         its standard error contains TEXT
#
# In Fortran they start with ! instead of //, and the `sources` are compiled first, for their
# modules.
#
# NAME.out is its exact standard output. A check that fails prints why, and returns 1.

time_limit=${TEST_TIME_LIMIT:-120}

# steering KEY FILE: the value of each such comment, one on a line.
steering() {
    sed -nE -e 's/\r$//' -e "s,^[[:space:]]*(//|!) $1: *,,p" "$2"
}

# words ARRAY KEY FILE: the words of all such comments.
words() {
    read -r -d '' -a "$1" < <(steering "$2" "$3") || true
}

# expected_errors FILE: lines of the form "LINE TEXT".
expected_errors() {
    awk '{ sub(/\r$/, "") }
         match($0, /(\/\/|!) error: */) { print FNR, substr($0, RSTART + RLENGTH) }
         match($0, /(\/\/|!) error at [0-9]+: */) {
             line = substr($0, RSTART, RLENGTH)
             gsub(/[^0-9]/, "", line)
             print line, substr($0, RSTART + RLENGTH) }' "$1"
}

# complain TEXT FILE
complain() {
    echo "$1"
    head -n 25 "$2" | cut -c 1-240 | sed 's/^/  | /'
    return 1
}

# contains_each KEY SOURCE FILE
contains_each() {
    local text
    while IFS= read -r text; do
        grep -qaF -- "$text" "$3" || complain "expected ($1): $text" "$3" || return
    done < <(steering "$1" "$2")
}

# The targets that the test's own flags name, or nothing.
own_targets() {
    steering flags "$1" | grep -oE -- '-(acc|ta)=[^ ]*' |
        grep -owE 'gpu|tesla|nvidia|multicore|host|emulate' | sed -E 's/gpu|tesla/nvidia/' || true
}

# check_refusal STATUS PROGRAM FILE...
check_refusal() {
    local status=$1 program=$2 file line text
    shift 2
    ((status == 1)) || complain "compiling ended with status $status, not 1" "$program.log" || return
    [[ ! -e $program ]] || complain "the refused program was written" "$program.log" || return
    for file in "$@"; do
        while read -r line text; do
            grep -aF -- "$file:$line:" "$program.log" | sed -n 's/^.*:[0-9]*: [Ee]rror: //p' |
                grep -aF -- "$text" >/dev/null ||
                complain "expected an error at $file:$line: $text" "$program.log" || return
        done < <(expected_errors "$file")
    done
}

# build_program SOURCE PROGRAM, with `build` and `targets` set. A test of errors leaves no program.
build_program() (
    local program=$2 source=${1##*/} compiler flags sources inputs text status=0
    cd "${1%/*}" || return
    words flags flags "$source"
    words sources sources "$source"
    inputs=("$source" "${sources[@]}")
    case $source in
    *.c) compiler=gwc ;;
    *.cpp) compiler=gwc++ ;;
    *)
        compiler=gwfortran
        mkdir -p "$program.modules"
        inputs=(-J "$program.modules" -fno-diagnostics-show-caret "${sources[@]}" "$source")
        ;;
    esac
    [[ -n $(own_targets "$source") ]] || flags=("-acc=${targets:?}" "${flags[@]}")
    timeout "$time_limit" "${build:?}/bin/$compiler" "-gpu=${TEST_GPU:-cc90}" -O1 -Minfo=accel \
        "${inputs[@]}" "${flags[@]}" -lm -o "$program" >"$program.log" 2>&1 || status=$?

    if grep -qaE '(//|!) error( at [0-9]+)?: ' "$source" "${sources[@]}"; then
        check_refusal "$status" "$program" "$source" "${sources[@]}"
        return
    fi
    ((status == 0)) || complain "compiling ended with status $status" "$program.log" || return
    contains_each remark "$source" "$program.log" || return
    while IFS= read -r text; do
        ! grep -qaF -- "$text" "$program.log" ||
            complain "unexpected remark: $text" "$program.log" || return
    done < <(steering no-remark "$source")
)

# check_sanitizer SOURCE LOG: its summary must count nothing. A program that is meant to fail may do
# so by a trap on the GPU, or by following the mark that stands for a missing component. Those are
# then reported, and its log may lack the summary.
check_sanitizer() {
    if [[ -n $(steering fails "$1") ]]; then
        ! grep -qa 'Race reported' "$2" &&
            (($(grep -caE '^=+ Invalid' "$2") == $(grep -ca 'Access to 0xdead' "$2")))
    else
        grep -qaE '^=+ [A-Z]+ SUMMARY: 0 ' "$2"
    fi || complain "compute-sanitizer's $TEST_SANITIZER is not clean" "$2"
}

# check_run SOURCE PROGRAM DEVICE FOLDER
check_run() {
    local source=$1 device=$3 expected=${1%.*}.out output=$4/$3.out errors=$4/$3.err
    local environment sanitizer=() status=0 wanted=0
    words environment env "$source"
    # Without the pool, each array is an allocation whose ends the tool knows. The runtime checks
    # the driver's answers itself, and asks it for symbols that may be missing.
    [[ -z ${TEST_SANITIZER:-} || $device != nvidia ]] ||
        sanitizer=(env NV_ACC_POOL_ALLOC=0 compute-sanitizer --tool "$TEST_SANITIZER"
            --log-file sanitizer.log --require-cuda-init no --report-api-errors no
            --show-backtrace device)
    # racecheck hangs if several host threads wait for kernels, and takes minutes over cuSOLVER's.
    [[ ${#sanitizer[@]} == 0 || $TEST_SANITIZER != racecheck ]] ||
        sanitizer+=(--force-synchronization-limit 1 --kernel-name kns=_gpu_)
    [[ -z $(steering fails "$source") ]] || wanted=1
    (cd "$4" && exec env OMP_WAIT_POLICY=passive "ACC_DEVICE_TYPE=$device" "${environment[@]}" \
        timeout --kill-after 5 "$time_limit" "${sanitizer[@]}" "$2") \
        </dev/null >"$output" 2>"$errors" || status=$?

    ((status != 124)) || complain "ran for more than $time_limit s" "$errors" || return
    ((${#sanitizer[@]} == 0)) || check_sanitizer "$source" "$4/sanitizer.log" || return
    ((status == wanted)) || complain "ended with status $status, not $wanted" "$errors" || return
    # The tool ends a kernel that follows a missing component before the runtime can name it.
    ! grep -qsa 'Access to 0xdead' "$4/sanitizer.log" || return 0
    contains_each fails "$source" "$errors" || return
    contains_each stderr "$source" "$errors" || return
    if [[ -e $expected ]]; then
        diff -a "$expected" "$output" >"$output.diff" ||
            complain "the output (>) is not what was expected (<)" "$output.diff"
    elif ((wanted == 0)); then
        complain "${expected##*/} is missing; the output was:" "$output"
    fi
}

# devices_of SOURCE: its devices that are among `available`, and any name that is misspelt.
devices_of() {
    local devices device all=(multicore host emulate nvidia)
    words devices devices "$1"
    ((${#devices[@]} > 0)) || mapfile -t devices < <(own_targets "$1")
    ((${#devices[@]} > 0)) || devices=("${all[@]}")
    for device in "${devices[@]}"; do
        if [[ " ${available:?} " == *" $device "* || " ${all[*]} " != *" $device "* ]]; then
            echo "$device"
        fi
    done
}

# run_program SOURCE PROGRAM FOLDER
run_program() {
    local device reason result=0
    for device in $(devices_of "$1"); do
        if ! reason=$(check_run "$1" "$2" "$device" "$3" 2>&1); then
            echo "on $device: $reason"
            result=1
        fi
    done
    return "$result"
}
