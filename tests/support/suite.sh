# shellcheck shell=bash
# Running many tests at once, and counting them.

export LC_ALL=C

# select_tests FILTER...: passes on the names from standard input that contain any filter.
select_tests() {
    grep -F -e "$(printf '%s\n' "$@")" | sort
}

# find_programs ROOT: the test programs under ROOT/programs, by their paths from ROOT.
find_programs() {
    (cd "$1" && find programs -name parts -prune -o \
        \( -name '*.c' -o -name '*.cpp' -o -iname '*.f90' -o -iname '*.f' \) -print)
}

# run_one FUNCTION WORK NAME
run_one() {
    local folder=$2/$3.d
    mkdir -p "$folder"
    if "$1" "$3" "$folder" >"$folder.log" 2>&1 </dev/null; then
        touch "$folder.passed"
    else
        printf 'FAIL %s\n%s\n' "$3" "$(sed 's/^/    /' "$folder.log")"
    fi
}

# run_suite FUNCTION WORK NAME...: calls `FUNCTION NAME FOLDER` for each test, with an empty folder
# under WORK. Fails if any test does, or if there is none.
run_suite() {
    local function=$1 work=$2 jobs=${JOBS:-$(nproc)} running=0 passed=0 name
    shift 2
    for name in "$@"; do
        rm -rf "${work:?}/$name".d{,.passed}
        if ((running++ >= jobs)); then
            wait -n || true
        fi
        run_one "$function" "$work" "$name" &
    done
    wait
    for name in "$@"; do
        [[ ! -e $work/$name.d.passed ]] || passed=$((passed + 1))
    done
    echo "$passed passed, $(($# - passed)) failed"
    ((passed > 0 && passed == $#))
}
