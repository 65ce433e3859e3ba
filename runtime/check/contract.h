/* What libgangway and libgangway_check know of each other. The second has the hooks that gcc calls
 * from host code and stands in front of the C library, so only checked programs are linked with it.
 * The two always come from one build. */
#ifndef GANGWAY_CHECK_CONTRACT_H
#define GANGWAY_CHECK_CONTRACT_H

#include "check/cell.h"

#include <stdatomic.h>

typedef enum {
    HOST_LOADS,
    HOST_STORES,
    HOST_MAY_STORE, /* some of the bytes, or none */
    HOST_FREES,
} HostAction;

/* What one instruction of one thread last learned of the memory round its address. It holds until
 * the version changes. With no cells, nothing there matters to that instruction. */
typedef struct {
    Address code;
    uint64_t version;
    Address start;
    size_t size;
    Address origin; /* the address of the first cell's bytes */
    Cell *cells;
    uint8_t *snapshot;
    const uint8_t *device;
    uint8_t shift;
    SiteId site;
} HostView;

typedef struct {
    char file[400];
    int line;
} CodeLine;

/* Gives the line of the code at an address, and says whether it is the program's own. */
typedef bool LineFinder(Address code, CodeLine *line);

#pragma GCC visibility push(default)

extern _Atomic uint64_t gangway_check_version; /* 0 until the checker starts */
extern uint8_t gangway_check_site_kinds[SITE_LIMIT];

/* The lowest address on this thread's stack of data that left the device with a fault pending. */
extern THREAD_LOCAL Address gangway_check_stack_mark;

void gangway_attach_checker(LineFinder *find_line);

/* Judges an access by the instruction that returns to `code`, and renews its view. */
void gangway_check_host(HostView *view, Address code, Address start, size_t size,
                        HostAction action);

/* This thread's stack is dead below the address. */
void gangway_check_return(Address frame);

/* The status for a process that is ending with this one. It prints the number of faults, if any. */
int gangway_check_exit_status(int status);

#pragma GCC visibility pop

#endif
