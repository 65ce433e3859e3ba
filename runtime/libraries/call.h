/* One call of a LAPACK routine: its arguments, read once, and the arrays among them. */
#ifndef GANGWAY_LIBRARIES_CALL_H
#define GANGWAY_LIBRARIES_CALL_H

#include "libraries/residence.h"
#include "libraries/steps.h"
#include "memory/currency.h"

enum { ARGUMENT_LIMIT = 18, TEMPORARY_LIMIT = 8 };

/* The last four are for the host's LAPACK alone. */
typedef enum {
    OPERAND_A,
    OPERAND_B,
    OPERAND_C,
    OPERAND_LIST,
    OPERAND_WORK,
    OPERAND_REAL_WORK,
    OPERAND_INTEGER_WORK,
    OPERAND_INFO,
    OPERAND_COUNT,
} OperandRole;

typedef enum { USE_READS = 1, USE_WRITES = 2, USE_UPDATES = 3 } Use;

typedef struct {
    const char *name; /* null if the call has no such array, or an empty one */
    size_t argument;  /* its place among the arguments */
    size_t element_size;
    int32_t rows, columns, leading;
    Use use;
    Residence residence;
    Address device;  /* where the device has it, or a copy of it; else 0 */
    bool is_staged;  /* that is a copy */
    Address present; /* its host address, if the module took the device's copy; else 0 */
} Operand;

typedef struct {
    GangwayRoutine routine;
    void *arguments[ARGUMENT_LIMIT];
    Step step; /* its sizes and options, with no addresses */
    Operand operands[OPERAND_COUNT];
    double operations;    /* multiplications, roughly */
    bool is_invalid;      /* so no array but a workspace may be touched */
    bool is_for_host;     /* it is empty or a query, or the host may refuse its workspace */
    size_t size_argument; /* the place of lwork, or 0 */

    GangwayRegion region;
    Errand errand;
    Block *temporaries[TEMPORARY_LIMIT];
    size_t temporary_count;
    const char *obstacle; /* why the device could not do it */
} Call;

/* arguments.c: fills the first part of the call, from its routine, arguments and precision. */
void call_read_arguments(Call *call);

/* solvers.c: does the call on the device's operands, and returns whether that gave LAPACK's answer.
 * If not, the inputs are as they were. */
bool call_solve(Call *call, int32_t *info);

/* ---- operands.c. These expect the device's lock. ---- */

size_t operand_span(const Operand *operand);
void call_locate(Call *call, Device *device, bool takes_present);

/* After the work, for the arrays that the module took. */
void call_finish_errand(Call *call, Device *device);

/* Device memory until call_release; 0, and an obstacle, if there is none. */
Address call_allocate(Call *call, size_t size);
void call_release(Call *call);

/* Round the device's work: the first returns false if the device is full. */
bool call_stage(Call *call);
void call_unstage(Call *call);

/* Round the host's work: these replace the arguments that are on the device by copies. With
 * `is_query`, only the first element of each workspace counts. */
void call_borrow(Call *call, bool is_query);
void call_give_back(Call *call, bool is_query);

#endif
