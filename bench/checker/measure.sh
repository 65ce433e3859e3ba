#!/usr/bin/env bash
# The cost of -acc=check: processor time and peak memory, over those of the same program with its
# directives ignored. Both are built with -O2. The serial time is the best of three.
#
# Usage: bench/checker/measure.sh [KIND]...
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
compiler=${GANGWAY_BUILD:-$here/../../build}/bin/gwc
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
(($# > 0)) || set -- laplace copies product nbody histogram host

"$compiler" -O2 "$here/work.c" -lm -o "$folder/serial"
"$compiler" -O2 -acc=check "$here/work.c" -lm -o "$folder/checked"

best() {
    for _ in 1 2 3; do "$@"; done | sort -k 2,2g | sed -n 1p
}

printf '%-10s %9s %9s %7s %7s\n' kind serial checked time memory
for kind in "$@"; do
    echo "$kind $(best "$folder/serial" "$kind") $("$folder/checked" "$kind")" | awk '
        $2 != $5 { print $1, "gives", $5, "under the checker, and", $2, "without"; exit 1 }
        { printf "%-10s %8.3fs %8.3fs %6.1fx %6.1fx\n", $1, $3, $6, $6 / $3, $7 / $4 }'
done
