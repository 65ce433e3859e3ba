/* Gives a target each file that is named, in place of libFuzzer, so that past findings are tests
 * in the ordinary build. It prints each name first, and then the input's messages. */
#include "target.h"

#include <glib.h>

int main(int count, char **arguments) {
    for (int index = 1; index < count; index++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (!g_file_get_contents(arguments[index], &bytes, &size, NULL))
            g_error("cannot read %s", arguments[index]);
        (void)fprintf(stderr, "== %s\n", arguments[index]);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
    }
    (void)fprintf(stderr, "%d inputs were read\n", count - 1);
    return 0;
}
