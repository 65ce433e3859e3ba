#!/usr/bin/env bash
# An installed tree works after a move, under NVIDIA's names too, and needs nothing of the checkout.
# scripts/test-packages tests the packages.
# shellcheck disable=SC2016 # the dollar signs are those of directives
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cmake --install "$BUILD" --prefix "$PWD/first place" >installed
tree="$PWD/moved tree é"
mv 'first place' "$tree"
[[ ! -e $BUILD/cuda ]] || ln -s "$BUILD/cuda" "$tree"
# A prefix such as /usr has other headers, which must not come before gcc's.
echo '#error the wrong header' >"$tree/include/stdio.h"
PATH=$tree/libexec/gangway/compat:$tree/bin:${PATH#*:}

says Generating pgcc -O2 -ta=tesla:cc60 -acc -Minfo=accel sum.c -o old
prints 499500 ./old
printf '#include <immintrin.h>\n#include <vector>\n' | cat - sum.c >sum.cpp
is_quiet nvc++ -acc=multicore -MD sum.cpp -o new
prints 499500 ./new
printf '%s\n' 'use openacc' 'use nvtx' 'x = 0' 'call nvtxStartRange("sum")' '!$acc kernels' 'do i = 1, 3' \
    'x = x + 0.1' 'end do' '!$acc end kernels' "print '(f11.9)', x" end >sum.f90
says Generating nvfortran -acc -ta=tesla:cc70,deepcopy,pinned -Minfo=accel -Mnofma -r8 sum.f90 \
    -lnvhpcwrapnvtx -Minstrument -o fortran
prints 0.300000000 ./fortran
ldd old fortran "$tree"/bin/* "$tree"/lib/*.so >libraries
has "$tree/lib/libgangway.so.1" libraries
lacks "$BUILD/lib" libraries
lacks 'not found' libraries
for name in nvc pgc++ pgf90 pgfortran; do
    says "$name (Gangway)" $name --version
done

for command in gwc gwinfo gwprof; do
    sed 's/\\-/-/g' "$tree/share/man/man1/$command.1" >page
    for option in $($command --help | grep -oE '^  -[-#a-zA-Z0-9]+'); do
        [[ $option == --gangway-dump ]] || has "$option" page
    done
done
has "version: $(gwinfo --version | cut -d ' ' -f 3)" "$TESTS/../packaging/conda/recipe.yaml"
left_nothing_behind
