#!/usr/bin/env bash
# Regions and device routines in shared libraries.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

export LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
acc -fPIC -c caller.c twice.c next.c
gwc -shared next.o -o libnext.so
gwc -shared twice.o -L. -lnext -o libtwice.so
strip libnext.so libtwice.so
gwc caller.o -Wl,--as-needed -L. -ltwice -o chained
prints_everywhere 1000000 ./chained

refuses "device routine 'next'" gwc -shared twice.o -o libnever.so
is_absent libnever.so
echo '{ local: *; };' >hidden.map
gwc -shared next.o -Wl,--version-script=hidden.map -o libhidden.so
refuses "device routine 'next'" gwc caller.o twice.o libhidden.so -o never

acc -fPIC -shared -Dmain=entry caller.c twice.o next.o -o plugin.so
cat >loader.c <<'END'
#include <dlfcn.h>
int main(void) {
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen("./plugin.so", RTLD_NOW);
        if (!plugin || ((int (*)(void))dlsym(plugin, "entry"))() != 0 || dlclose(plugin) != 0)
            return 1;
    }
}
END
gcc loader.c -ldl -o loader
prints_everywhere $'1000000\n1000000' ./loader
