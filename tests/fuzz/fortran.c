/* The Fortran front end, from the text to the IR. The first byte chooses the form and options. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size > 0)
        read_fortran((const char *)bytes + 1, size - 1,
                     (FOptions){.is_fixed_form = (bytes[0] & 1) != 0,
                                .line_length = (bytes[0] & 1) != 0 ? 72 : 0,
                                .has_openmp = (bytes[0] & 2) != 0,
                                .backslash_escapes = (bytes[0] & 4) != 0,
                                .strict = (bytes[0] & 8) != 0});
    return 0;
}
