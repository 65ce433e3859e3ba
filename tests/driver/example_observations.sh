#!/usr/bin/env bash
# The search for close observations agrees with brute force, and its ranges reach the profiler.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"
# shellcheck source=tests/support/examples.sh
. "$TESTS/support/examples.sh"

enter_example observations
make -s observations

# The radii are smaller than a box, the published one, and more than the whole sphere.
for device in $DEVICES; do
    says 'agrees on 300 observations' env "ACC_DEVICE_TYPE=$device" ./observations 1000 300 2 0.03 0.4 3.5
    has 'cycle 2 of 2' said
    # A cap of radius r holds (1 - cos r) / 2 of the sphere: 103,969 pairs in all.
    is_between 103700 104250 'close pairs'
done

says 'pin CUDA data' env ACC_DEVICE_TYPE=emulate NV_ACC_NOTIFY=16 gwprof --trace trace.json -- \
    ./observations 1000 300 1 0.4
for range in binning search check; do
    has "\"$range\"" trace.json
done

refuses 'it takes at least 4 arguments' ./observations 10 10
refuses "RADIUS is '0'; it must be a number above 0" ./observations 10 10 1 0
refuses 'there is no memory' ./observations 100000000 100000000 1 0.4
