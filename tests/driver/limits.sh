#!/usr/bin/env bash
# Input far past a limit gets a short, located refusal, in little memory.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

ulimit -v 4000000

# repeated TEXT [COUNT]
repeated() {
    awk -v text="$1" -v count="${2:-200000}" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

# refused FILE LINE TEXT SOURCE_LINE...
refused() {
    printf '%s\n' "${@:4}" >"$1"
    refuses "$3" gwc -acc=host -c "$1"
    has "$1:$2:" said
    (($(wc -l <said) < 1000)) || fail "$(wc -l <said) lines of messages"
    lacks crashed said
}

nested=$(repeated '(')1$(repeated ')')
sum=$(repeated 'n+')1
head='void f(int n) {'
refused clause.c 2 'limit of 256' "$head" "#pragma acc parallel num_gangs($nested)" ';}'
refused clause.c 2 'limit of 20000' "$head" "#pragma acc parallel num_gangs($sum)" ';}'
refused body.c 3 'limit of 1024' "$head" '#pragma acc serial' "n = $nested; }"
refused body.c 3 'limit of 20000' "$head" '#pragma acc serial' "n = $sum; }"
refused body.c 3 'limit of 20000' "$head" '#pragma acc serial' "n = $(repeated '(int)')n; }"
refused host.c 3 'limit of 5000' "$head" '#pragma acc wait' "$(repeated 'if (n) n++; else ');}"
refused clause.f90 1 'limit of 256' "!\$acc parallel num_gangs($nested)" '!$acc end parallel' end
refused host.f90 1 'limit of 1024' "n = $nested" end
refused body.f90 2 'limit of 20000' '!$acc serial' "n = $sum" '!$acc end serial' end
refused body.f90 258 'limit of 256' '!$acc serial' "$(repeated 'if (n > 0) then\n' 2000)" \
    "$(repeated 'end if\n' 2000)" '!$acc end serial' end

# Host code just inside the limits is taken.
printf '%s\n' "$head" '#pragma acc wait' "n = $(repeated '(' 1020)1$(repeated ')' 1020);" \
    "n = $(repeated '1+' 19990)1; }" >large.c
is_quiet gwc -acc=host -c large.c
left_nothing_behind
