#!/usr/bin/env bash
# The Laplace example gives its published results.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

published='After 3372 sweeps the largest change was 0.009995 and the corner cell is 99.87.'
for step in laplace laplace_kernels; do
    gwc -acc -Minfo=accel "$TESTS/../examples/laplace/$step.c" -lm -o "$step" 2>remarks
    has 'Generating implicit reduction(max:change)' remarks
    says "$published" "./$step"
done

for step in laplace laplace_kernels; do
    gwfortran -acc -Minfo=accel "$TESTS/../examples/laplace/$step.f90" -o "$step" 2>remarks
    has 'Generating implicit reduction(max:change)' remarks
    says "$published" "./$step"
done
is_quiet gwfortran -Wall -c "$TESTS/../examples/laplace/laplace_serial.f90"
