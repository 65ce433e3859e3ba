/* A kernel and its launch. Forming kernels gives a launch its body, scheduling gives it a processor
 * and a shape, and lowering turns the body into the code of one GPU thread or CPU gang.
 *
 * The variables that the body mentions but does not declare are scalars of the host's program, and
 * travel by value. Walkers do not look inside a launch. */
#ifndef GANGWAY_IR_KERNEL_H
#define GANGWAY_IR_KERNEL_H

#include "ir/unit.h"

/* A scalar that has a place in device memory. A kernel that only reads it takes the cell's value,
 * or the host's if the cell is null. One that writes it finds it in the cell, and leaves it there.
 */
typedef struct {
    IrVariable *variable;
    IrVariable *cell; /* a pointer */
    bool is_written;
} IrLink;

/* What the runtime must know of a kernel: the values of GangwayKernelFlag. */
typedef enum {
    IR_KERNEL_COOPERATES = 1,
    IR_KERNEL_PRINTS = 2,
    IR_KERNEL_ALLOCATES = 4,
    IR_KERNEL_WRITES_ANYWHERE = 8,
    IR_KERNEL_LOADS_POINTERS = 16,
    IR_KERNEL_STORES_POINTERS = 32,
    IR_KERNEL_FOLLOWS_CHAINS = 64,
    IR_KERNEL_READS_GLOBAL_POINTERS = 128,
    IR_KERNEL_TRANSLATES = 256,
    IR_KERNEL_IS_UNEVEN = 512,
    IR_KERNEL_IS_BRIEF = 1024,
} IrKernelFlag;

enum { IR_WARP_SIZE = 32, IR_USUAL_THREADS = 128, IR_MOST_THREADS = 1024 };

/* On a GPU a gang is a block, with vector lanes along x and workers along y. Where lanes share
 * state (`splits`), either there is one worker, or the lanes of a worker are a power of two within
 * one warp and there are at most this many workers. */
enum { IR_MOST_SPLIT_WORKERS = 32 };

/* What a block does with the loads that the schedule has marked with the `staged` intrinsic. The
 * operand of a mark mentions only loop indices and values that the kernel never changes. */
typedef enum {
    IR_STAGES_NOTHING,
    IR_STAGES_LOOPS,      /* its threads run an inner loop in step, and share what that reads */
    IR_STAGES_TRANSPOSES, /* it reads a tile along the other axis than the one that it writes */
} IrStagingKind;

/* Both arrays have the innermost loop first. Their items are powers of two. */
typedef struct {
    IrStagingKind kind;
    int64_t threads[2];
    int64_t strands[2]; /* the iterations that a thread takes */
} IrStaging;

/* An array that atomic updates only add to. A gang sums its share in a copy first. */
typedef struct {
    const IrExpression *array;
    const IrExpression *count; /* the host's value: at most `room` */
    int64_t room;
} IrBins;

struct IrLaunch {
    IrStatement *body;
    IrConstruct *construct;
    LIST(IrLink) links;
    IrReductionList reductions; /* over the whole body: each gang has a copy */
    bool is_fallback;           /* runs only when a guard fails */
    bool has_one_gang;          /* the sequential part of a kernels construct */

    /* The schedule. Sizes are 64-bit expressions of the host's program. */
    IrProcessor processor;
    const IrExpression *gangs[IR_GANG_DIMENSIONS]; /* as the user fixed them; else null */
    const IrExpression *lanes;
    const IrExpression *workers; /* null: as many as fill a block of the usual size */
    int64_t most_threads;        /* a bound on workers * lanes */
    int64_t fewest_blocks; /* that a multiprocessor must hold; 0: the device compiler's choice */
    bool splits;
    bool may_start_early; /* on a GPU, while the kernel before it ends */
    bool is_tiled;        /* the body is one nest, whose iterations are dealt to blocks in tiles */
    bool is_stencil;      /* its iterations load each other's neighbours */
    uint8_t batched_axis; /* the loop that a thread's batch lies along; 0 is the innermost */
    IrStaging staging;
    LIST(IrBins) bins;
    const IrExpression *own_room; /* null, or the bytes of shared memory sized at the launch */

    const IrExpression *traffic; /* see kernel_traffic; only a profile evaluates it */

    /* After lowering. */
    uint32_t number; /* its place among the unit's launches */
    IrVariableList parameters;
    const IrExpression *grid[3], *block[3];
    uint16_t flags; /* a set of IrKernelFlag */
};

typedef LIST(IrStatement *) IrLaunchList;

IrStatement *ir_launch(IrLaunch launch, Position position);

/* The launches in a host program. */
IrLaunchList ir_launches(IrStatement *program);

const IrLink *ir_find_link(const IrLaunch *launch, const IrVariable *variable);

/* All that the host must supply: the body's free variables, and those of the reductions. */
IrVariableList ir_launch_variables(const IrLaunch *launch);

#endif
