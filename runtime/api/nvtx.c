/* The NVTX calls. Each tells gwprof's ledger, and the tool that is attached. */
#include "profile/ranges.h"

#define TELL_TOOL(function, otherwise, ...)                                                        \
    (nvtx_tool()->function ? nvtx_tool()->function(__VA_ARGS__) : (otherwise))

void nvtxMarkA(const char *message) {
    range_mark(message);
    TELL_TOOL(mark, (void)0, message);
}

void nvtxMarkW(const wchar_t *message) {
    range_mark(name_of_wide(message));
    TELL_TOOL(mark_wide, (void)0, message);
}

void nvtxMarkEx(const nvtxEventAttributes_t *attributes) {
    range_mark(name_of_attributes(attributes));
    TELL_TOOL(mark_attributes, (void)0, attributes);
}

int nvtxRangePushA(const char *message) {
    const int depth = range_push(NULL, message);
    return TELL_TOOL(push, depth, message);
}

int nvtxRangePushW(const wchar_t *message) {
    const int depth = range_push(NULL, name_of_wide(message));
    return TELL_TOOL(push_wide, depth, message);
}

int nvtxRangePushEx(const nvtxEventAttributes_t *attributes) {
    const int depth = range_push(NULL, name_of_attributes(attributes));
    return TELL_TOOL(push_attributes, depth, attributes);
}

int nvtxRangePop(void) {
    const int depth = range_pop(NULL);
    return nvtx_tool()->pop ? nvtx_tool()->pop() : depth;
}

nvtxRangeId_t nvtxRangeStartA(const char *message) {
    return range_start(message, TELL_TOOL(start, 0, message));
}

nvtxRangeId_t nvtxRangeStartW(const wchar_t *message) {
    return range_start(name_of_wide(message), TELL_TOOL(start_wide, 0, message));
}

nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *attributes) {
    return range_start(name_of_attributes(attributes), TELL_TOOL(start_attributes, 0, attributes));
}

void nvtxRangeEnd(nvtxRangeId_t id) {
    const nvtxRangeId_t other_id = range_end(id);
    TELL_TOOL(end, (void)0, other_id);
}

void nvtxNameCategoryA(uint32_t category, const char *name) {
    TELL_TOOL(name_category, (void)0, category, name);
}

void nvtxNameOsThreadA(uint32_t thread, const char *name) {
    TELL_TOOL(name_thread, (void)0, thread, name);
}
