#!/usr/bin/env bash
# Sources as editors save them, and as people paste them.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

{
    printf '\xef\xbb\xbf'
    sed 's/parallel loop /&\\\r\n/; s/$/\r/; s/sum\b/größe/g' sum.c
} >'saved on windows.c'
says 'Generating' gwc -acc=emulate -Minfo 'saved on windows.c' -o windows
prints 499500 ./windows

for start in 'pragma\xc2\xa0acc ' 'pragma \xc2\xa0acc ' 'pragma acc\xc2\xa0' 'pragma acc \xc2\xa0'; do
    sed "s/pragma acc /$start/" sum.c >pasted.c
    refuses 'no-break space' gwc -acc=host -c pasted.c
    has 'pasted.c:10:' said
done
sed 's/pragma acc/pragma ACC/' sum.c >capitals.c
refuses "unknown OpenACC directive 'ACC'" gwc -acc=host -c capitals.c

lines=($'\xef\xbb\xbf! caf\xe9' 'N = 0' $'\t!$ACC\tPARALLEL LOOP &' $'\t!$ACC& REDUCTION(+:N) ! \xe9'
    'DO I = 1, 4' $'\tN = N + I' 'END DO' "PRINT '(I0)', N")
{ printf '%s\r\n' "${lines[@]}" && printf END; } >'été 1.f90'
LC_ALL=tr_TR.ISO-8859-9 says 'Generating' gwfortran -acc=emulate -Minfo 'été 1.f90'
prints 10 ./a.out
printf '%s\r' "${lines[@]}" END >classic.f90
refuses 'end in CR alone' gwfortran -c classic.f90
