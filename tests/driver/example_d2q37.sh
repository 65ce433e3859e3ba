#!/usr/bin/env bash
# The D2Q37 example has the right physics, and the same flow at every stage of its port.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"
# shellcheck source=tests/support/examples.sh
. "$TESTS/support/examples.sh"

enter_example d2q37
make -s d2q37 serial
make -s stages ACC=-acc=emulate

says 'in theory 0.30000' ./d2q37 shear-wave 6 64 300
is_between 0.297 0.303 viscosity

# An unstable layering gains far more energy than the sound of its start has.
says 'step 30 of 30' ./serial rayleigh-taylor 24 48 30
early=$(figure 'kinetic energy')
says 'step 500 of 500' ./serial rayleigh-taylor 24 48 500 flow.ppm
is_between -1e-13 1e-13 'mass change'
is_between "$(awk "BEGIN { print 5 * $early }")" 1e-2 'kinetic energy'
(($(wc -c <flow.ppm) == 13 + 3 * 24 * 48)) || fail "the picture has the wrong size"

says time ./serial rayleigh-taylor 13 21 15
energy=$(figure 'kinetic energy')
for device in $DEVICES; do
    says time env "ACC_DEVICE_TYPE=$device" ./d2q37 rayleigh-taylor 13 21 15
    is_between -1e-14 1e-14 'mass change'
    is_near "$energy" 'kinetic energy'
done
kernels=(0 3 4 5)
for stage in 0 1 2 3; do
    says time env NV_ACC_NOTIFY=1 "./stage$stage" rayleigh-taylor 13 21 15
    is_near "$energy" 'kinetic energy'
    (($(grep -c '^launch' said || true) == 15 * kernels[stage])) || fail "stage $stage: $(head said)"
done

refuses 'it takes 4 or 5 arguments' ./d2q37
refuses "there is no flow named 'wind'" ./d2q37 wind 8 8 1
refuses "NY is '8x'; it must be a whole number from 6" ./d2q37 shear-wave 8 8x 1
refuses 'cannot write absent/flow.ppm: No such file' ./d2q37 shear-wave 8 8 1 absent/flow.ppm
