/* The command line. The input is a response file, so its quoting is read too. */
#include "driver/options.h"
#include "target.h"

#include <glib.h>
#include <string.h>

/* The link puts this in place of asking gcc about an option, so that no input is ever run. */
gboolean __wrap_g_spawn_sync(void);
gboolean __wrap_g_spawn_sync(void) {
    return FALSE;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* A response file that it names must be in the current folder. */
    if (size == 0 || (memchr(bytes, '@', size) != NULL && memchr(bytes, '/', size) != NULL))
        return 0;
    (void)remove("words"); /* to write over a file waits for the disk */
    if (!g_file_set_contents_full("words", (const char *)bytes + 1, (gssize)size - 1,
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_error("cannot write the response file");
    Options options = {.language = (Language)(bytes[0] % (LANGUAGE_FORTRAN + 1))};
    StringList words = {0};
    LIST_APPEND(&words, "@words");
    if (parse_options(&options, words)) {
        words_with(&options, ROLE_LANGUAGE | ROLE_CODE | ROLE_LINK);
        option_values(&options, "-I");
    }
    return 0;
}
