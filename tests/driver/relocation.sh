#!/usr/bin/env bash
# The built tree works wherever it is moved, and paths may hold any character.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

moved="$PWD/moved, \"to\" é"
mkdir -p "$moved" "odd 'dir'"
cp -a "$BUILD"/{bin,lib,include} "$moved"
[[ ! -e $BUILD/cuda ]] || ln -s "$BUILD/cuda" "$moved"
ln -s "$moved/bin/gwc" linked-gwc

source="odd 'dir'/a \"b\" \$c;é\\.c"
{ printf '\xEF\xBB\xBF// caf\xE9\r\n' && sed 's/$/\r/' sum.c; } >"$source"
TMPDIR="$PWD/odd 'dir'" ./linked-gwc "-acc=$TARGETS" -gpu=cc90 -g "$source" -o "odd 'dir'/a b"
prints_everywhere 499500 "odd 'dir'/a b"
ldd "odd 'dir'/a b" >libraries
has "$moved/lib/libgangway.so" libraries
