/* What the interfaces of nvtx.f90 bind to, where C's calls will not do. Users' objects hold these
 * names, so none of them changes. */
#include "fortran/arguments.h"
#include "profile/ranges.h"

#include <string.h>

#pragma GCC visibility push(default)
void gangway_f_nvtx_begin(Argument label, Argument color);
void gangway_f_nvtx_end(void);
int gangway_f_nvtx_push(Argument label);
nvtxRangeId_t gangway_f_nvtx_start(Argument label);
void gangway_f_nvtx_mark(Argument label);
#pragma GCC visibility pop

/* Without its trailing blanks. */
static const char *copy_label(Argument label, char name[RANGE_NAME_SIZE]) {
    const char *text = label->base_addr;
    size_t length = smaller_size(label->elem_len, RANGE_NAME_SIZE - 1);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length > 0)
        memcpy(name, text, length);
    name[length] = '\0';
    return name;
}

int gangway_f_nvtx_push(Argument label) {
    char name[RANGE_NAME_SIZE];
    return nvtxRangePushA(copy_label(label, name));
}

void gangway_f_nvtx_begin(Argument label, Argument color) {
    static const uint32_t colors[] = {0xff4e79a7, 0xfff28e2b, 0xff59a14f, 0xffe15759,
                                      0xff76b7b2, 0xffedc948, 0xffb07aa1};
    if (!color) {
        gangway_f_nvtx_push(label);
        return;
    }
    char name[RANGE_NAME_SIZE];
    nvtxRangePushEx(&(nvtxEventAttributes_t){
        .version = NVTX_VERSION,
        .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
        .colorType = NVTX_COLOR_ARGB,
        .color = colors[(uint64_t)wide_integer("nvtxStartRange", color) % COUNT_OF(colors)],
        .messageType = NVTX_MESSAGE_TYPE_ASCII,
        .message.ascii = copy_label(label, name)});
}

void gangway_f_nvtx_end(void) {
    nvtxRangePop();
}

nvtxRangeId_t gangway_f_nvtx_start(Argument label) {
    char name[RANGE_NAME_SIZE];
    return nvtxRangeStartA(copy_label(label, name));
}

void gangway_f_nvtx_mark(Argument label) {
    char name[RANGE_NAME_SIZE];
    nvtxMarkA(copy_label(label, name));
}
