/* GPU images: which generations get one, and how they are put into an object. */
#ifndef GANGWAY_DRIVER_IMAGES_H
#define GANGWAY_DRIVER_IMAGES_H

#include "driver/nvrtc.h"

#include <glib.h>

typedef struct {
    GpuForm form;
    uint32_t architecture;
    Bytes code;
} Image;

typedef LIST(Image) ImageList;

/* Warns of each generation that the options name and NVRTC cannot build. */
void check_architectures(const GpuOptions *options);

/* The images to build, as yet without code: cubins, and last the PTX. */
ImageList plan_images(const GpuOptions *options);

/* Appends assembly that defines gangway_images_ID, as one list for all these units. A weak
 * definition gives way to the link step's. */
void print_images(GString *assembly, ImageList images, StringList unit_ids, bool is_weak);

/* Appends the directives that hold these bytes. */
void print_bytes(GString *assembly, Bytes bytes);

/* Ends the text, and writes it to a file. */
bool write_assembly(GString *assembly, const char *path);

#endif
