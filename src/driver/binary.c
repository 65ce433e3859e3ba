/* Reading ELF files and archives, with libelf. */
#include "driver/binary.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    Elf *elf; /* libelf's functions take a null one, and find nothing */
} Binary;

static Binary open_binary(const char *path) {
    elf_version(EV_CURRENT);
    Binary binary = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (binary.descriptor >= 0)
        binary.elf = elf_begin(binary.descriptor, ELF_C_READ_MMAP, NULL);
    return binary;
}

static void close_binary(Binary binary) {
    elf_end(binary.elf);
    if (binary.descriptor >= 0)
        close(binary.descriptor);
}

static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, GElf_Shdr *header, const char **name) {
    size_t names = 0;
    section = elf_nextscn(elf, section);
    if (section == NULL || gelf_getshdr(section, header) == NULL ||
        elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    const char *found = elf_strptr(elf, names, header->sh_name);
    *name = found != NULL ? found : "";
    return section;
}

typedef bool SymbolTest(const char *name, bool is_defined, const void *wanted);

static bool has_symbol(Elf *elf, Elf64_Word table, SymbolTest *test, const void *wanted) {
    GElf_Shdr header;
    const char *name = NULL;
    for (Elf_Scn *section = NULL; (section = next_section(elf, section, &header, &name)) != NULL;) {
        Elf_Data *data = header.sh_type == table ? elf_getdata(section, NULL) : NULL;
        GElf_Sym symbol;
        for (int index = 0; data != NULL && gelf_getsym(data, index, &symbol) != NULL; index++) {
            name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name != NULL && test(name, symbol.st_shndx != SHN_UNDEF, wanted))
                return true;
        }
    }
    return false;
}

static bool is_runtime_call(const char *name, bool is_defined, const void *wanted) {
    (void)wanted;
    return !is_defined &&
           (after_prefix(name, "gangway_") != NULL || after_prefix(name, "acc_") != NULL ||
            after_prefix(name, "nvtx") != NULL ||
            after_prefix(name, "__cyg_profile_func_") != NULL);
}

static bool is_definition(const char *name, bool is_defined, const void *wanted) {
    return is_defined && strcmp(name, wanted) == 0;
}

/* An object from -flto lists its symbols in a section of gcc's own, as strings. */
static bool intermediate_form_names_runtime(Elf *elf) {
    GElf_Shdr header;
    const char *name = NULL;
    for (Elf_Scn *section = NULL; (section = next_section(elf, section, &header, &name)) != NULL;) {
        if (after_prefix(name, ".gnu.lto_.symtab") == NULL)
            continue;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data != NULL && data->d_buf != NULL && memmem(data->d_buf, data->d_size, "acc_", 4))
            return true;
    }
    return false;
}

static bool calls_runtime(Elf *elf) {
    return has_symbol(elf, SHT_SYMTAB, is_runtime_call, NULL) ||
           has_symbol(elf, SHT_DYNSYM, is_runtime_call, NULL) ||
           intermediate_form_names_runtime(elf);
}

static bool is_thin_archive(int descriptor) {
    char start[8];
    return pread(descriptor, start, sizeof start, 0) == sizeof start &&
           memcmp(start, "!<thin>\n", sizeof start) == 0;
}

/* Assembly, or a linker script. */
static bool text_names_runtime(Elf *elf) {
    size_t size = 0;
    const char *text = elf_kind(elf) == ELF_K_NONE ? elf_rawfile(elf, &size) : NULL;
    return text != NULL &&
           (memmem(text, size, "gangway_", 8) != NULL || memmem(text, size, "acc_", 4) != NULL);
}

bool may_call_runtime(const char *path) {
    Binary binary = open_binary(path);
    bool found = is_thin_archive(binary.descriptor) || calls_runtime(binary.elf) ||
                 text_names_runtime(binary.elf);
    Elf_Cmd next = elf_kind(binary.elf) == ELF_K_AR ? ELF_C_READ_MMAP : ELF_C_NULL;
    for (Elf *member = NULL; !found && (member = elf_begin(binary.descriptor, next, binary.elf));) {
        found = calls_runtime(member);
        next = elf_next(member);
        elf_end(member);
    }
    close_binary(binary);
    return found;
}

static bool is_needed(const char *name, bool is_defined, const void *wanted) {
    const StringList *prefixes = wanted;
    FOR_EACH (prefix, *prefixes) {
        if (!is_defined && after_prefix(name, *prefix) != NULL)
            return true;
    }
    return false;
}

bool needs_symbol(const char *path, StringList prefixes) {
    Binary binary = open_binary(path);
    bool found = has_symbol(binary.elf, SHT_SYMTAB, is_needed, &prefixes);
    Elf_Cmd next = elf_kind(binary.elf) == ELF_K_AR ? ELF_C_READ_MMAP : ELF_C_NULL;
    for (Elf *member = NULL; !found && (member = elf_begin(binary.descriptor, next, binary.elf));) {
        found = has_symbol(member, SHT_SYMTAB, is_needed, &prefixes);
        next = elf_next(member);
        elf_end(member);
    }
    close_binary(binary);
    return found;
}

typedef struct {
    const char *prefix;
    StringList *found;
} Collection;

static bool collect(const char *name, bool is_defined, const void *wanted) {
    const Collection *collection = wanted;
    const char *rest = is_defined ? after_prefix(name, collection->prefix) : NULL;
    if (rest != NULL)
        ADD(collection->found, arena_format("%s", rest));
    return false;
}

StringList symbols_after(const char *object, const char *prefix) {
    StringList found = {0};
    Binary binary = open_binary(object);
    has_symbol(binary.elf, SHT_SYMTAB, collect, &(Collection){prefix, &found});
    close_binary(binary);
    return found;
}

bool is_shared_library(const char *path) {
    Binary binary = open_binary(path);
    GElf_Ehdr header;
    bool is_shared = gelf_getehdr(binary.elf, &header) != NULL && header.e_type == ET_DYN;
    close_binary(binary);
    return is_shared;
}

bool defines_symbol(const char *object, const char *symbol) {
    Binary binary = open_binary(object);
    bool found = has_symbol(binary.elf, SHT_SYMTAB, is_definition, symbol);
    close_binary(binary);
    return found;
}

bool exports_symbol(const char *library, const char *symbol) {
    Binary binary = open_binary(library);
    bool found = has_symbol(binary.elf, SHT_DYNSYM, is_definition, symbol);
    close_binary(binary);
    return found;
}

Bytes read_section(const char *path, const char *name) {
    Binary binary = open_binary(path);
    Bytes bytes = {0};
    GElf_Shdr header;
    const char *found = NULL;
    for (Elf_Scn *section = NULL; (section = next_section(binary.elf, section, &header, &found));) {
        const Elf_Data *data = strcmp(found, name) == 0 ? elf_getdata(section, NULL) : NULL;
        if (data != NULL && data->d_buf != NULL)
            bytes = (Bytes){arena_string(data->d_buf, data->d_size), data->d_size};
    }
    close_binary(binary);
    return bytes;
}
