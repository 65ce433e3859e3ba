#!/usr/bin/env bash
# Installs into a folder of its own in the environment, so that no header meets another package's,
# and links the commands and manual pages from there.
set -euo pipefail

tree=$PREFIX/opt/gangway
cmake -S . -B conda-build -DBUILD_TESTING=OFF -DCMAKE_PREFIX_PATH="$PREFIX" -DLLVM_ROOT="$PREFIX" \
    -DGFORTRAN="$FC" -DCMAKE_INSTALL_PREFIX="$tree"
cmake --build conda-build --parallel "$CPU_COUNT"
cmake --install conda-build

mkdir -p "$PREFIX/bin" "$PREFIX/share/man/man1" "$tree/cuda"
for command in "$tree"/bin/*; do
    ln -s "../opt/gangway/bin/${command##*/}" "$PREFIX/bin"
done
cp -P "$tree"/share/man/man1/* "$PREFIX/share/man/man1"
ln -s ../../../lib "$tree/cuda/lib" # the environment's NVRTC comes before the machine's
