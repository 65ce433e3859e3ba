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
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FRAME_LIMIT = 24 };

typedef struct {
    Address address, offset;
    const char *path;
} Origin;

static char program_path[PATH_MAX];
static char description[4096];

static void find_program(void) {
    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        program_path[0] = '\0';
}

static int find_origin(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Origin *origin = context;
    const Address offset = origin->address - object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
            origin->offset = offset;
            origin->path = *object->dlpi_name ? object->dlpi_name : program_path;
            return 1;
        }
    }
    return 0;
}

static Origin origin_of(Address address) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_program);
    Origin origin = {address, address, ""};
    dl_iterate_phdr(find_origin, &origin);
    return origin;
}

static void append_address(Address address) {
    const Origin origin = origin_of(address);
    const size_t used = strlen(description);
    const size_t room = sizeof description - used;
    if (snprintf(description + used, room, "%" PRIxPTR " %s\n", origin.offset, origin.path) >=
        (int)room)
        description[used] = '\0';
}

const char *describe_address(Address address) {
    description[0] = '\0';
    append_address(address);
    return description;
}

void prepare_to_describe_calls(void) {
    void *frame = NULL;
    backtrace(&frame, 1);
}

/* What a signal handler returns to: the system call sigreturn. */
static bool ends_signal(const void *code) {
    static const unsigned char call[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    return memcmp(code, call, sizeof call) == 0;
}

/* A return address follows its call, and may be on the next line. A signal's is exact. */
const char *describe_calls(void) {
    static void *frames[FRAME_LIMIT];
    const int count = backtrace(frames, FRAME_LIMIT);
    description[0] = '\0';
    for (int i = 1; i < count; i++)
        append_address(address_of(frames[i]) - !ends_signal(frames[i - 1]));
    return description;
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
