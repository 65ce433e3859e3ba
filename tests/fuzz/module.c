/* The readers of gfortran's module files and of supplements. The input is the two texts, unpacked
 * and joined. A fixed program, user.f90 in the current folder, uses all that the seed offers. */
#include "front/fortran/names/supplement.h"
#include "target.h"

#include <glib.h>
#include <string.h>
#include <zlib.h>

static void add_member(const char *mode, const uint8_t *start, const uint8_t *end) {
    gzFile file = gzopen("offers.mod", mode);
    g_assert(file != NULL);
    gzwrite(file, start, (unsigned)(end - start));
    gzclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char *user;
    if (user == NULL && !g_file_get_contents("user.f90", &user, NULL, NULL))
        g_error("user.f90 is missing");
    const uint8_t *supplement =
        memmem(bytes, size, F_SUPPLEMENT_HEADING, strlen(F_SUPPLEMENT_HEADING));
    (void)remove("offers.mod"); /* to write over a file waits for the disk */
    add_member("wb0", bytes, supplement != NULL ? supplement : bytes + size);
    if (supplement != NULL)
        add_member("ab0", supplement, bytes + size);
    read_fortran(user, strlen(user), (FOptions){0});
    return 0;
}
