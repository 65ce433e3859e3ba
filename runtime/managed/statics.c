/* Reads the executable's segments and symbols. */
#include "managed/statics.h"

#include "core/failure.h"
#include "core/module.h"
#include "managed/heap.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Range static_zone, program_image;

static Address program_bias;
static Span *variables; /* in order; each takes the padding after it */
static size_t variable_count;

/* ---- Segments ---- */

static Range range_of(const struct dl_phdr_info *object, const ElfW(Phdr) * segment) {
    const Address start = object->dlpi_addr + segment->p_vaddr;
    return (Range){start, start + segment->p_memsz};
}

/* The executable comes first. */
static int measure_program(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    (void)context;
    program_bias = object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Range range = range_of(object, &object->dlpi_phdr[i]);
        if (object->dlpi_phdr[i].p_type == PT_LOAD)
            program_image =
                (Range){program_image.end ? program_image.start : range.start, range.end};
    }
    return 1;
}

typedef struct {
    Address address;
    Range found;
    bool is_constant;
} SegmentSearch;

static int search_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    SegmentSearch *search = context;
    Range relocated = {0};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const Range range = range_of(object, segment);
        if (segment->p_type == PT_GNU_RELRO)
            relocated = range;
        if (segment->p_type == PT_LOAD && range_holds(range, search->address)) {
            search->found = range;
            search->is_constant = !(segment->p_flags & PF_W);
        }
    }
    if (range_holds(relocated, search->address)) {
        search->found = range_overlap(search->found, relocated);
        search->is_constant = true;
    } else if (range_holds(search->found, relocated.end)) {
        search->found.start = relocated.end;
    }
    return search->found.end != 0;
}

Range segment_at(Address address, bool *is_constant) {
    SegmentSearch search = {.address = address};
    if (range_holds(static_zone, address))
        return search.found;
    dl_iterate_phdr(search_object, &search);
    if (range_holds(search.found, static_zone.start))
        search.found.end = static_zone.start;
    *is_constant = search.is_constant;
    return search.found;
}

/* ---- Variables ---- */

static int compare_variables(const void *first, const void *second) {
    const Address left = ((const Span *)first)->start;
    const Address right = ((const Span *)second)->start;
    return (left > right) - (left < right);
}

static void add_variables(const ElfW(Sym) * symbols, size_t count, Range zone) {
    variables = allocate_zeroed(count, sizeof *variables);
    for (size_t i = 0; i < count; i++) {
        const Address start = program_bias + symbols[i].st_value;
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT && symbols[i].st_size > 0 &&
            range_holds(zone, start)) {
            variables[variable_count].start = start;
            variables[variable_count++].requested = symbols[i].st_size;
        }
    }
    qsort(variables, variable_count, sizeof *variables, compare_variables);
}

/* Symbols that overlap become one variable. */
static void join_variables(Range zone) {
    size_t kept = 0;
    for (size_t i = 0; i < variable_count; i++) {
        Span *last = kept ? &variables[kept - 1] : NULL;
        const Address end = variables[i].start + variables[i].requested;
        if (!last || variables[i].start >= last->start + last->requested) {
            variables[kept].start = variables[i].start;
            variables[kept++].requested = variables[i].requested;
        } else if (end > last->start + last->requested) {
            last->requested = end - last->start;
        }
    }
    variable_count = kept;
    for (size_t i = 0; i < kept; i++) {
        Span *span = &variables[i];
        span->end = i + 1 < kept ? span[1].start : zone.end;
        span->first = span->start;
        span->block_size = span->end - span->start;
        span->block_count = 1;
    }
}

static void read_symbols(const char *file, size_t size, Range zone) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)file;
    if (header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > size)
        return;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(file + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum && !variables; i++)
        if (sections[i].sh_type == SHT_SYMTAB)
            add_variables((const ElfW(Sym) *)(file + sections[i].sh_offset),
                          sections[i].sh_size / sizeof(ElfW(Sym)), zone);
    if (variables)
        join_variables(zone);
}

/* The boundary's own symbol must be found, or the file is not this program's: it is the loader,
 * if that was run by name. Without symbols, static data is copied like the stack. */
void statics_start_at(Address start) {
    dl_iterate_phdr(measure_program, NULL);
    const Range zone = {start, round_up(program_image.end, HEAP_PAGE)};
    const int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0)
        return;
    void *file = fstat(descriptor, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                     : MAP_FAILED;
    close(descriptor);
    if (file == MAP_FAILED)
        return;
    read_symbols(file, (size_t)status.st_size, zone);
    munmap(file, (size_t)status.st_size);
    if (variable_count > 0 && variables[0].start == start)
        static_zone = zone;
}

Span *static_span_at(Address address) {
    size_t low = 0;
    for (size_t high = variable_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(variables[middle].start <= address ? &low : &high) = middle;
    }
    return &variables[low];
}

static void mark_global(const GangwayGlobal *global, void *context) {
    const Address address = address_of(*global->address);
    if (range_holds(static_zone, address))
        ((bool *)context)[static_span_at(address) - variables] = true;
}

bool is_routine_global(const Span *span) {
    static bool *marks;
    static uint64_t version;
    if (is_heap_address(span->start))
        return false;
    if (!marks || version != modules_version) {
        version = modules_version;
        marks = marks ? marks : allocate_zeroed(variable_count, sizeof *marks);
        modules_visit_variables(mark_global, marks);
    }
    return marks[span - variables];
}
