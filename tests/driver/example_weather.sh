#!/usr/bin/env bash
# The weather example conserves mass and lifts its bubble, with OpenACC and with do concurrent.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"
# shellcheck source=tests/support/examples.sh
. "$TESTS/support/examples.sh"

enter_example weather
make -s serial weather
make -s weather-concurrent STDPAR="-stdpar -acc=emulate"

# The bubble starts 2000 m up.
says 'step 288 of 288' ./serial 40 20 400 bubble.ppm
is_between -1e-15 1e-15 'mass change'
is_between -1e-5 0 'energy change'
is_between 3500 4500 'bubble height'
(($(wc -c <bubble.ppm) == 13 + 3 * 40 * 20)) || fail "the picture has the wrong size"

says time ./serial 23 11 40
height=$(figure 'bubble height')
check() {
    says time env "ACC_DEVICE_TYPE=$1" NV_ACC_NOTIFY=1 "./$2" 23 11 40
    has function=find_z_fluxes said
    is_between -1e-15 1e-15 'mass change'
    is_between -1e-6 1e-6 'energy change'
    is_near "$height" 'bubble height'
}
for device in $DEVICES; do
    check "$device" weather
done
check emulate weather-concurrent

refuses 'it takes 3 or 4 arguments' ./weather 10
refuses "NZ is '1,5'; it must be a whole number from 8" ./weather 10 1,5 1
refuses "SECONDS is '-3'; it must be a number above 0" ./weather 10 10 -3
refuses 'absent/bubble.ppm' ./weather 10 10 1 absent/bubble.ppm
