#!/usr/bin/env bash
# A few generated programs in each language and memory mode agree with their serial builds.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

GANGWAY_BUILD=$BUILD RANDOM_WORK=$PWD/batches BATCH_SIZE=6 QUICK=1 JOBS=1 "$TESTS/random/run" 0 6
