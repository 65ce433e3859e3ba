/* The passes, which take a unit from what the user wrote to kernels and the host code that
 * launches them. pipeline.c lists them in order. */
#ifndef GANGWAY_PASSES_PASSES_H
#define GANGWAY_PASSES_PASSES_H

#include "ir/unit.h"

typedef struct {
    bool autopar;           /* judge unmarked loops inside parallel constructs */
    bool strict;            /* warn of each departure from the specification */
    bool exports_all;       /* -acc=routineseq */
    bool ignores_async;     /* -acc=sync */
    bool never_hoists;      /* -acc=nohoist */
    bool copies_deeply;     /* -gpu=deepcopy */
    bool checks, compares;  /* -acc=check, -gpu=autocompare */
    const char *dump_after; /* "front", a pass's name, "all" or null: the IR, to standard error */
} PassOptions;

/* Returns false if an error was reported. */
bool run_passes(IrUnit *unit, const PassOptions *options);

typedef void Pass(IrUnit *unit, const PassOptions *options);

/* Reports what breaks a restriction of the specification, or what a target cannot do. */
Pass check_restrictions;

/* Replaces calls of small functions by their bodies, so that the analyses see through them. */
Pass inline_calls;

/* Makes each private variable of a loop or construct a local, a section as an array of run-time
 * size, and empties the `privates` lists. Gives each loop with a directive its own index. */
Pass localize_privates;

/* Fills IrConstruct.host_values and checks. */
Pass hoist_invariant_loads;

/* Decides which loops are parallel, with their guards, private scalars, reductions and last
 * values, and says why. */
Pass resolve_loops;

/* Decides the sharing of captured variables, adds implicit data items, weakens handovers, and
 * reports all data movement. */
Pass resolve_data;

/* Finds the pointers in records that device code follows, to map or to check their targets. */
Pass find_reaches;

/* Decides which constructs skip their wait, and where the host waits instead. */
Pass skip_waits;

/* Joins neighbouring parallel nests of a kernels construct that can run as one. */
Pass fuse_nests;

/* Notes what each construct does with pointers in memory, and under -gpu=managed translates them.
 */
Pass translate_pointers;

/* Decides whose data may stay on the device round host loops, and what host code announces. */
Pass hoist_data;

/* Splits each compute construct into kernels and the host's program that launches them. */
Pass form_kernels;

/* Maps the loops of each kernel and routine to the levels of a device, and says how. */
Pass schedule_loops;

/* Turns kernels and routines into the plain code of one GPU thread, and of one CPU gang. */
Pass lower_kernels;

#endif
