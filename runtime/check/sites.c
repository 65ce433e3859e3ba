/* The places that cells and reports name: in kernels, in host code, and directives. */
#include "check/state.h"
#include "core/failure.h"

#include <execinfo.h>
#include <inttypes.h>
#include <link.h>

enum { FRAME_LIMIT = 64 };

uint8_t gangway_check_site_kinds[SITE_LIMIT];

static LineFinder *find_line;
static Tree sites;
static const Site unknown_site = {.file = ""};
static const Site *numbered[SITE_LIMIT];
static size_t site_count = 1;

/* The first walk of a stack loads a library, which must not happen under the checker's lock. */
void sites_start(LineFinder *finder) {
    void *frame = NULL;
    backtrace(&frame, 1);
    find_line = finder;
}

const char *lasting_text(const char *text) {
    static Tree texts;
    if (!text)
        return NULL;
    const uint64_t key = hash_text(0, text);
    Node *node = tree_find(&texts, key);
    if (!node) {
        node = allocate(sizeof *node + strlen(text) + 1);
        memcpy(node + 1, text, strlen(text) + 1);
        tree_insert(&texts, node, key, 0);
    }
    return (const char *)(node + 1);
}

static Site *find_site(uint64_t key) {
    return OWNER_OF(tree_find(&sites, key), Site, node);
}

/* Once the numbers run out, cells lose track of who touched them. */
static Site *add_site(uint64_t key, const Site *model) {
    Site *site = duplicate(model, sizeof *model);
    site->file = lasting_text(model->file);
    site->routine = lasting_text(model->routine);
    site->id = site_count < SITE_LIMIT ? (SiteId)site_count++ : 0;
    if (site->id) {
        numbered[site->id] = site;
        gangway_check_site_kinds[site->id] = (uint8_t)site->kind;
    }
    tree_insert(&sites, &site->node, key, 0);
    return site;
}

static uint64_t mixed(uint64_t hash, uint64_t word) {
    return hash_text(hash ^ word, NULL) >> 7 ^ hash_text(hash + word, NULL);
}

Site *kernel_site(const GangwayAccess *access) {
    const uint64_t key =
        mixed(hash_text(hash_text(access->flags, access->file), access->name), address_of(access));
    Site *site = find_site(key);
    if (site)
        return site;
    Shape shape = shape_of_access(access, 0, NULL);
    shape.name = lasting_text(shape.name);
    shape.suffix = lasting_text(shape.suffix);
    shape.rank = access->rank <= SHAPE_RANK_LIMIT ? (int)access->rank : 0;
    return add_site(key, &(Site){.kind = SITE_KERNEL,
                                 .file = access->file,
                                 .line = (int)access->line,
                                 .flags = access->flags,
                                 .shape = shape});
}

Site *host_site(Address code) {
    const uint64_t key = mixed(SITE_HOST, code);
    Site *site = find_site(key);
    return site ? site : add_site(key, &(Site){.kind = SITE_HOST, .code = code});
}

Site *directive_site(const GangwaySource *source) {
    const GangwaySource place = source ? *source : (GangwaySource){0};
    const Address code = place.file ? 0 : program_caller(0);
    const uint64_t key = mixed(hash_text(SITE_DIRECTIVE, place.file ? place.file : place.function),
                               code + (Address)place.line);
    Site *site = find_site(key);
    return site ? site
                : add_site(key, &(Site){.kind = SITE_DIRECTIVE,
                                        .file = place.file,
                                        .line = place.line,
                                        .code = code,
                                        .routine = place.file ? NULL : place.function});
}

Site *derived_site(SiteKind kind, const Site *directive, const Site *writer) {
    const uint64_t key = mixed(mixed(kind, address_of(directive)), address_of(writer));
    Site *site = find_site(key);
    if (site)
        return site;
    Site model = *directive;
    model.kind = kind;
    model.writer = writer;
    return add_site(key, &model);
}

const Site *site_numbered(SiteId id) {
    return id ? numbered[id] : &unknown_site;
}

/* ---- Host code ---- */

typedef struct {
    Node node;
    bool is_library; /* or a template of the standard library, in the program's own file */
    bool is_ignored;
    bool has_been_read; /* its line has been looked at */
} Code;

typedef struct {
    Address address, offset;
    const char *path; /* empty for the program itself */
} Origin;

static int find_origin(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Origin *origin = context;
    const Address offset = origin->address - object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && offset - part->p_vaddr < part->p_memsz) {
            *origin = (Origin){origin->address, offset, object->dlpi_name};
            return 1;
        }
    }
    return 0;
}

/* Not by dladdr, whose lock a thread in dlopen holds while it waits for the checker's. */
static Origin origin_of(Address address) {
    Origin origin = {address, address, ""};
    dl_iterate_phdr(find_origin, &origin);
    return origin;
}

static bool contains_any(const char *path, const char *const *parts) {
    while (*parts && !strstr(path, *parts))
        parts++;
    return *parts != NULL;
}

static Code *code_at(Address address) {
    static const char *const mpi[] = {"libmpi", "libopen-", "libmca_", "/mca_",     "libpmix",
                                      "libucp", "libucs",   "libuct",  "libfabric", NULL};
    static const char *const runtimes[] = {"libgangway", "libgfortran", "libstdc++", "libc.so",
                                           NULL};
    static Tree known;
    Code *code = OWNER_OF(tree_find(&known, address), Code, node);
    if (code)
        return code;
    const char *path = origin_of(address).path;
    code = allocate_zeroed(1, sizeof *code);
    code->is_ignored = contains_any(path, mpi) || strstr(path, "/libgangway");
    code->is_library = code->is_ignored || contains_any(path, runtimes) ||
                       strncmp(path, "/lib", 4) == 0 || strncmp(path, "/usr/lib", 8) == 0;
    tree_insert(&known, &code->node, address, 0);
    return code;
}

bool is_ignored_code(Address code) {
    return code_at(code)->is_ignored;
}

static bool is_library_code(Address address) {
    Code *code = code_at(address);
    CodeLine line = {0};
    if (!code->is_library && !code->has_been_read && !find_line(address - 1, &line))
        code->is_library = line.line > 0;
    code->has_been_read = true;
    return code->is_library;
}

Address program_caller(Address code) {
    if (code && !is_library_code(code))
        return code;
    void *frames[FRAME_LIMIT];
    const int count = backtrace(frames, FRAME_LIMIT);
    for (int i = 0; i < count; i++)
        if (!is_library_code(address_of(frames[i])))
            return address_of(frames[i]);
    return code;
}

/* A return address may be on the line after its call. */
Text code_text(Address code) {
    CodeLine line = {0};
    find_line(code - 1, &line);
    if (line.line > 0)
        return text_of("%s:%d", line.file, line.line);
    const Origin origin = origin_of(code);
    return code ? text_of("%s+%#" PRIxPTR, *origin.path ? origin.path : "program", origin.offset)
                : text_of("an unknown place");
}

Text site_text(const Site *site) {
    return site->file && *site->file ? text_of("%s:%d", site->file, site->line)
                                     : code_text(site->code);
}

bool is_in_fortran(const Site *site) {
    const char *suffix = site->file ? strrchr(site->file, '.') : NULL;
    return !suffix || suffix[1] == 'f' || suffix[1] == 'F';
}
