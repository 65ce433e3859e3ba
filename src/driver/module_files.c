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

ModuleFileList note_module_files(FModuleOutputList outputs, const char *folder) {
    ModuleFileList files = {0};
    FOR_EACH (output, outputs) {
        if (output->supplement == NULL)
            continue;
        ModuleFile file = {
            .path = arena_format("%s/%s", folder != NULL ? folder : ".", output->file_name),
            .supplement = output->supplement};
        struct stat status;
        if (stat(file.path, &status) == 0) {
            file.earlier = read_file(file.path);
            file.modified = status.st_mtim;
        }
        LIST_APPEND(&files, file);
    }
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
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(file->path, whole.bytes, (gssize)whole.size,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error)) {
        report_error(NO_POSITION, "%s", error->message);
        return false;
    }
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, file->modified};
    if (is_as_before(file, whole) && utimensat(AT_FDCWD, file->path, times, 0) != 0)
        report_warning(NO_POSITION, "cannot keep the time of %s: %s", file->path, strerror(errno));
    return true;
}

bool complete_module_files(ModuleFileList files) {
    FOR_EACH (file, files) {
        if (!complete(file))
            return false;
    }
    return true;
}

void discard_module_files(ModuleFileList files) {
    FOR_EACH (file, files) {
        if (g_file_test(file->path, G_FILE_TEST_IS_REGULAR) &&
            !is_as_before(file, read_file(file->path)))
            remove_output(file->path);
    }
}
