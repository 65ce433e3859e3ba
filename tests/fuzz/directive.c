/* The directive parser. The first byte chooses the language and the strictness. */
#include "front/directive/directive.h"
#include "target.h"

static Position locate(const void *context, size_t offset) {
    (void)context;
    return (Position){"fuzz.c", 1, (uint32_t)offset + 1};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    const DirectiveSource source = {.text = arena_string((const char *)bytes + 1, size - 1),
                                    .is_fortran = (bytes[0] & 1) != 0,
                                    .ignores_blanks = (bytes[0] & 3) == 3,
                                    .strict = (bytes[0] & 4) != 0,
                                    .locate = locate};
    const Directive *directive = parse_directive(&source);
    if (directive != NULL) {
        loop_mode(directive, IR_TARGET_GPU | IR_TARGET_MULTICORE);
        directive_levels(directive, DEVICE_NVIDIA);
    }
    return 0;
}
