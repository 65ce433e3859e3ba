/* What the files of libgangway_check share: the way from a host access to the checker. */
#ifndef GANGWAY_CHECK_LIBRARY_HOOKS_H
#define GANGWAY_CHECK_LIBRARY_HOOKS_H

#include "check/contract.h"
#include "heap/interpose.h"

#pragma GCC visibility push(hidden)

#define CALLER address_of(__builtin_return_address(0))

enum { VIEW_COUNT = 1024 };

/* Null until this thread needs them. */
extern THREAD_LOCAL HostView *host_views;

/* Calls lie at least five bytes apart, and mostly more. */
static inline size_t view_number(Address code) {
    return (code >> 2) % VIEW_COUNT;
}

/* The instruction's view, if that covers the bytes; else null. */
static inline const HostView *view_for(Address code, Address start, size_t size) {
    if (!host_views)
        return NULL;
    const HostView *view = &host_views[view_number(code)];
    const size_t offset = start - view->start;
    return view->code == code && offset < view->size && size <= view->size - offset &&
                   view->version ==
                       atomic_load_explicit(&gangway_check_version, memory_order_relaxed)
               ? view
               : NULL;
}

void ask_checker(Address code, Address start, size_t size, HostAction action);

static inline void watch_range(Address code, const void *start, size_t size, HostAction action) {
    const HostView *view = view_for(code, address_of(start), size);
    if (!view || view->cells)
        ask_checker(code, address_of(start), size, action);
}

/* A LineFinder. */
bool find_line(Address code, CodeLine *line);

#pragma GCC visibility pop

#endif
