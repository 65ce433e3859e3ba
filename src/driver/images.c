/* Choosing GPU generations, and embedding their images as assembly. The bytes are written out in
 * the text, so that the output of -S stands alone. */
#include "driver/images.h"

#include "driver/cards.h"

#include <gangway/interface.h>

_Static_assert(sizeof(GangwayImage) == 16 && offsetof(GangwayImage, data) == 8,
               "print_images writes this layout");

static bool has_architecture(ArchitectureList list, uint32_t architecture) {
    FOR_EACH (item, list) {
        if (*item == architecture)
            return true;
    }
    return false;
}

static const char *remedy_for(uint32_t architecture) {
    const ArchitectureList of_12_9 = {
        (uint32_t[]){60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 120, 121}, 16, 16};
    if (architecture < 60)
        return "Gangway needs cc60";
    if (has_architecture(of_12_9, architecture))
        return "version 12.9 can: gwinfo --install-nvrtc";
    if (architecture == 88 || architecture == 110)
        return "version 13.0 can";
    return architecture > 121 ? "a later version may" : "there is no such generation";
}

static void warn_of_architecture(uint32_t architecture) {
    const Nvrtc *nvrtc = open_nvrtc();
    report_warning(NO_POSITION,
                   "NVRTC %d.%d cannot build for cc%u (%s); the program runs on cc%u and later",
                   nvrtc->major, nvrtc->minor, architecture, remedy_for(architecture),
                   nvrtc->architectures.items[0]);
}

void check_architectures(const GpuOptions *options) {
    FOR_EACH (architecture, options->architectures) {
        if (!has_architecture(open_nvrtc()->architectures, *architecture))
            warn_of_architecture(*architecture);
    }
}

/* A card that is newer than NVRTC takes the PTX. */
static void add_local_cards(ArchitectureList *wanted) {
    const Nvrtc *nvrtc = open_nvrtc();
    const Cards local = find_cards();
    FOR_EACH (card, local.cards) {
        LIST_APPEND(wanted, card->architecture);
        if (card->architecture < nvrtc->architectures.items[0])
            warn_of_architecture(card->architecture);
    }
    if (local.cards.count > 0 && local.cuda_version / 1000 < nvrtc->major)
        report_warning(NO_POSITION,
                       "this machine's driver is of CUDA %d, and cannot run what NVRTC %d builds; "
                       "update it, or %s",
                       local.cuda_version / 1000, nvrtc->major, how_to_get_nvrtc());
}

static ArchitectureList wanted_architectures(const GpuOptions *options) {
    const Nvrtc *nvrtc = open_nvrtc();
    if (options->all_architectures)
        return nvrtc->architectures;
    ArchitectureList wanted = {0};
    FOR_EACH (architecture, options->architectures) {
        if (has_architecture(nvrtc->architectures, *architecture))
            LIST_APPEND(&wanted, *architecture);
    }
    if (wanted.count == 0 || options->local_architectures)
        add_local_cards(&wanted);
    if (wanted.count == 0) {
        LIST_APPEND(&wanted, 80);
        LIST_APPEND(&wanted, 90);
    }
    return wanted;
}

ImageList plan_images(const GpuOptions *options) {
    ArchitectureList supported = open_nvrtc()->architectures;
    ArchitectureList wanted = wanted_architectures(options);
    ImageList images = {0};
    FOR_EACH (architecture, supported) {
        if (has_architecture(wanted, *architecture))
            LIST_APPEND(&images, (Image){.form = GPU_CUBIN, .architecture = *architecture});
    }
    LIST_APPEND(&images, (Image){.form = GPU_PTX, .architecture = supported.items[0]});
    return images;
}

void print_bytes(GString *assembly, Bytes bytes) {
    const size_t bytes_per_line = 256;
    const unsigned char *data = bytes.bytes;
    for (size_t start = 0; start < bytes.size; start += bytes_per_line) {
        g_string_append(assembly, "\t.ascii \"");
        for (size_t index = start; index < MIN(bytes.size, start + bytes_per_line); index++) {
            unsigned char byte = data[index];
            if (g_ascii_isalnum(byte) || byte == ' ' || byte == '_' || byte == '.') {
                g_string_append_c(assembly, (char)byte);
            } else {
                const char escape[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                                       (char)('0' + byte % 8)};
                g_string_append_len(assembly, escape, sizeof escape);
            }
        }
        g_string_append(assembly, "\"\n");
    }
}

void print_images(GString *assembly, ImageList images, StringList unit_ids, bool is_weak) {
    g_string_append(assembly, "\t.section .rodata.gangway_images,\"a\",%progbits\n");
    for (size_t index = 0; index < images.count; index++) {
        g_string_append_printf(assembly, "\t.balign 16\n.Limage%zu:\n", index);
        print_bytes(assembly, images.items[index].code);
        g_string_append(assembly, "\t.byte 0\n");
    }
    g_string_append(assembly,
                    "\t.section .data.rel.ro.gangway_images,\"aw\",%progbits\n\t.balign 16\n");
    FOR_EACH (id, unit_ids) {
        const char *name = arena_format("gangway_images_%s", *id);
        g_string_append_printf(assembly, "\t.%s %s\n\t.hidden %s\n\t.type %s,%%object\n%s:\n",
                               is_weak ? "weak" : "globl", name, name, name, name);
    }
    for (size_t index = 0; index < images.count; index++) {
        const Image *image = &images.items[index];
        g_string_append_printf(assembly, "\t.long %u, %d\n\t.quad .Limage%zu\n",
                               image->architecture, image->form == GPU_PTX, index);
    }
    g_string_append(assembly, "\t.quad 0, 0\n");
}

bool write_assembly(GString *assembly, const char *path) {
    g_string_append(assembly, "\t.section .note.GNU-stack,\"\",%progbits\n");
    return write_file(path, assembly->str, assembly->len);
}
