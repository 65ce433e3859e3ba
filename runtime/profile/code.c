/* Finds the file that an address was loaded from, and its symbol. The loader knows only exported
 * symbols, and gwprof's libraries must not become the program's, so the table is read here. */
#include "profile/code.h"

#include "core/failure.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FRAME_LIMIT = 32, CALL_LIMIT = 10 };

typedef struct {
    Address address, offset;
    char path[PATH_MAX];
} Origin;

static int find_origin(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Origin *origin = context;
    const Address offset = origin->address - object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz)
            continue;
        origin->offset = offset;
        if (*object->dlpi_name)
            (void)snprintf(origin->path, sizeof origin->path, "%s", object->dlpi_name);
        else if (readlink("/proc/self/exe", origin->path, sizeof origin->path - 1) < 0)
            origin->path[0] = '\0';
        return 1;
    }
    return 0;
}

static Origin origin_of(Address address) {
    Origin origin = {.address = address, .offset = address};
    dl_iterate_phdr(find_origin, &origin);
    return origin;
}

static void append_address(Address address, char text[CODE_TEXT_SIZE]) {
    const Origin origin = origin_of(address);
    const size_t used = strlen(text);
    if (snprintf(text + used, CODE_TEXT_SIZE - used, "%" PRIxPTR " %s\n", origin.offset,
                 origin.path) >= (int)(CODE_TEXT_SIZE - used))
        text[used] = '\0';
}

void describe_address(Address address, char text[CODE_TEXT_SIZE]) {
    text[0] = '\0';
    append_address(address, text);
}

void prepare_to_describe_calls(void) {
    void *frame = NULL;
    backtrace(&frame, 1);
}

/* A return address follows its call, and may be on the next line. */
void describe_calls(Address instruction, char text[CODE_TEXT_SIZE]) {
    void *frames[FRAME_LIMIT];
    const int count = backtrace(frames, FRAME_LIMIT);
    int first = 0;
    while (first < count && address_of(frames[first]) != instruction)
        first++;
    const bool is_signal = first > 0 && first < count &&
                           memcmp(frames[first - 1], "\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 9) == 0;
    /* Those bytes are the call of sigreturn that a signal handler returns to. */
    describe_address(is_signal || first == count ? instruction : instruction - 1, text);
    for (int i = first + 1; i < count && i < first + CALL_LIMIT; i++)
        append_address(address_of(frames[i]) - 1, text);
}

static char *find_symbol(const char *image, size_t size, Address offset) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    if (size < sizeof *header || header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > size)
        return NULL;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM)
            continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(image + table->sh_offset);
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_value == offset && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC)
                return strdup(image + sections[table->sh_link].sh_offset + symbols[i].st_name);
    }
    return NULL;
}

static char *read_symbol(const Origin *origin) {
    const int file = open(origin->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    void *image = fstat(file, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    if (image == MAP_FAILED)
        return NULL;
    char *name = find_symbol(image, (size_t)status.st_size, origin->offset);
    munmap(image, (size_t)status.st_size);
    return name;
}

/* A program with C++ names in it has the library that reads them. */
static char *demangled(char *symbol) {
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    const void *entry =
        strncmp(symbol, "_Z", 2) == 0 ? dlsym(RTLD_DEFAULT, "__cxa_demangle") : NULL;
    memcpy((void *)&demangle, (const void *)&entry, sizeof demangle);
    char *name = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!name)
        return symbol;
    free(symbol);
    return name;
}

char *name_function(Address address) {
    const Origin origin = origin_of(address);
    char *symbol = read_symbol(&origin);
    if (symbol)
        return demangled(symbol);
    char number[24];
    (void)snprintf(number, sizeof number, "%#" PRIxPTR, origin.offset);
    return duplicate(number, sizeof number);
}
