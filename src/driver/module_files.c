/* Adds supplements to module files. A file is replaced in one step, since another job of a parallel
 * build may be reading it. */
#define ZLIB_CONST
#include "driver/module_files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

/* gfortran writes this, and then renames it. So does the driver. */
static const char *draft_of(const ModuleFile *file) {
    return arena_format("%s0", file->path);
}

ModuleFileList note_module_files(FModuleOutputList outputs, const char *folder) {
    ModuleFileList files = {0};
    StringList unfinished = {0};
    FOR_EACH (output, outputs) {
        ModuleFile file = {
            .path = arena_format("%s/%s", folder != NULL ? folder : ".", output->file_name),
            .supplement = output->supplement};
        ADD(&unfinished, draft_of(&file), file.supplement != NULL ? file.path : NULL);
        struct stat status;
        if (file.supplement != NULL && stat(file.path, &status) == 0) {
            file.earlier = read_file(file.path);
            file.modified = status.st_mtim;
        }
        LIST_APPEND(&files, file);
    }
    set_unfinished_companions(unfinished);
    return files;
}

/* zlib's own gzip header holds no name and no time. */
static Bytes with_gzip_member(Bytes start, const char *text) {
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)strlen(text)};
    int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    Bytef *bytes = arena_allocate(start.size + stream.avail_out + 1);
    memcpy(bytes, start.bytes, start.size);
    stream.next_out = bytes + start.size;
    if (status != Z_OK || deflate(&stream, Z_FINISH) != Z_STREAM_END)
        internal_error(NO_POSITION, "zlib could not compress a module's supplement");
    Bytes joined = {bytes, start.size + stream.total_out};
    deflateEnd(&stream);
    return joined;
}

static bool is_as_before(const ModuleFile *file, Bytes bytes) {
    return file->earlier.bytes != NULL && file->earlier.size == bytes.size &&
           memcmp(file->earlier.bytes, bytes.bytes, bytes.size) == 0;
}

static bool complete(const ModuleFile *file) {
    Bytes plain = read_file(file->path);
    if (plain.bytes == NULL)
        return false;
    Bytes whole = with_gzip_member(plain, file->supplement);
    if (!write_file(draft_of(file), whole.bytes, whole.size))
        return false;
    if (rename(draft_of(file), file->path) != 0) {
        report_error(NO_POSITION, "cannot write %s: %s", file->path, strerror(errno));
        return false;
    }
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, file->modified};
    if (is_as_before(file, whole) && utimensat(AT_FDCWD, file->path, times, 0) != 0)
        report_warning(NO_POSITION, "cannot keep the time of %s: %s", file->path, strerror(errno));
    return true;
}

bool complete_module_files(ModuleFileList files) {
    FOR_EACH (file, files) {
        if (file->supplement != NULL && !complete(file))
            return false;
    }
    return true;
}

void discard_module_files(ModuleFileList files) {
    FOR_EACH (file, files) {
        remove_output(draft_of(file));
        if (file->supplement != NULL && g_file_test(file->path, G_FILE_TEST_IS_REGULAR) &&
            !is_as_before(file, read_file(file->path)))
            remove_output(file->path);
    }
}
