# shellcheck shell=bash
# For the tests of the applications in examples/, on top of shell.sh.

# enter_example NAME: goes to a copy of its sources, where make uses the commands under test.
enter_example() {
    mkdir "$1"
    cp -r "$TESTS/../examples/support" .
    cp "$TESTS/../examples/$1/"*.* "$TESTS/../examples/$1/Makefile" "$1"
    cd "$1" || exit 1
    rm -f ./*.mod
    export GWC=gwc GWFORTRAN=gwfortran ACC="-acc=$TARGETS -gpu=${TEST_GPU:-cc90}" CFLAGS=-O1 FFLAGS=-O1
}

# figure LABEL: the word after the label, in what the last command said.
figure() {
    sed -n "s/^$1 *\([^ ,]*\).*/\1/p" said
}

# is_between LOWEST HIGHEST LABEL
is_between() {
    awk -v low="$1" -v high="$2" -v value="$(figure "$3")" \
        'BEGIN { exit !(value ~ /^-?[0-9]/ && value + 0 >= low + 0 && value + 0 <= high + 0) }' ||
        fail "the $3 is not from $1 to $2: $(tail -n 5 said)"
}

# is_near VALUE LABEL: they agree to eight digits.
is_near() {
    local bounds
    read -ra bounds < <(awk -v value="$1" 'BEGIN { printf "%.17g %.17g\n", value * (1 - 1e-8), value * (1 + 1e-8) }')
    is_between "${bounds[@]}" "$2"
}
