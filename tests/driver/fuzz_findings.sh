#!/usr/bin/env bash
# Each input that fuzzing once failed on is read to its end, or refused, with no crash and in
# little memory.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

ulimit -v 500000
cp "$TESTS/fuzz/seeds/user.f90" "$BUILD"/include/*.mod .
for folder in "$TESTS"/fuzz/findings/*; do
    findings=("$folder"/*)
    says "${#findings[@]} inputs were read" "$BUILD/fuzz_targets/replay_${folder##*/}" "${findings[@]}"
done
