/* Follows the linker's search for the files of a link line. */
#include "driver/link_files.h"

#include "driver/installation.h"
#include "driver/process.h"

#include <glib.h>
#include <string.h>

static bool is_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool links_statically(const Options *options) {
    return has_option(options, "-static") || has_option(options, "-static-pie");
}

/* As the linker gets them, with -l and -L joined to their values. */
static StringList linker_words(const Options *options) {
    StringList loose = {0};
    FOR_EACH (argument, options->arguments) {
        const char *list = after_prefix(argument->text, "-Wl,");
        if (argument->role == ROLE_INPUT)
            ADD(&loose, argument->object != NULL ? argument->object : argument->text);
        else if (list != NULL)
            add_list(&loose, split_words(list, ","));
        else if (strcmp(argument->text, "-Xlinker") == 0)
            ADD(&loose, argument->value);
        else if (argument->role == ROLE_LINK)
            ADD(&loose, argument->text, argument->value);
    }
    StringList words = {0};
    for (size_t index = 0; index < loose.count; index++) {
        const char *word = loose.items[index];
        bool takes_next = has_word(split_words("-l -L -soname -h", " "), word);
        if (takes_next && index + 1 < loose.count)
            word = arena_format("%s%s", word, loose.items[++index]);
        LIST_APPEND(&words, word);
    }
    return words;
}

static StringList library_folders(StringList words) {
    StringList folders = {0};
    FOR_EACH (word, words)
        ADD(&folders, after_prefix(*word, "-L"));
    StringList query = {0};
    ADD(&query, host_compiler(false), "-print-search-dirs");
    const char *answer = command_output(query);
    /* The third line, whose label depends on the locale. */
    StringList lines = split_words(answer != NULL ? answer : "", "\n");
    const char *list = lines.count >= 3 ? strchr(lines.items[2], '=') : NULL;
    if (list != NULL)
        add_list(&folders, split_words(list + 1, ":"));
    ADD(&folders, "/usr/local/lib64", "/usr/local/lib");
    return folders;
}

static const char *find_library(StringList folders, const char *name, bool is_static) {
    StringList files = {0};
    if (name[0] == ':')
        ADD(&files, name + 1);
    else
        ADD(&files, is_static ? NULL : arena_format("lib%s.so", name),
            arena_format("lib%s.a", name));
    FOR_EACH (folder, folders) {
        FOR_EACH (file, files) {
            const char *path = arena_format("%s/%s", *folder, *file);
            if (is_file(path))
                return path;
        }
    }
    return NULL;
}

bool can_link_library(const Options *options, const char *folder, const char *name) {
    StringList folders = library_folders(linker_words(options));
    ADD(&folders, folder);
    return find_library(folders, name, links_statically(options)) != NULL;
}

LinkFileList find_link_files(const Options *options) {
    StringList words = linker_words(options);
    StringList folders = {0};
    LinkFileList files = {0};
    bool is_static = links_statically(options);
    FOR_EACH (word, words) {
        const char *library = after_prefix(*word, "-l");
        if (library != NULL && folders.count == 0)
            folders = library_folders(words);
        const char *path = library != NULL ? find_library(folders, library, is_static) : *word;
        if (strcmp(*word, "-Bstatic") == 0 || strcmp(*word, "-Bdynamic") == 0)
            is_static = strcmp(*word, "-Bstatic") == 0;
        else if (path != NULL && is_file(path))
            LIST_APPEND(&files, (LinkFile){path, *word});
    }
    return files;
}
