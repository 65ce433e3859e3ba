/* A kernel and its launch. Forming kernels gives a launch its body, scheduling gives it a device,
 * and lowering turns the body into the code of one GPU thread or CPU gang. */
#ifndef GANGWAY_IR_KERNEL_H
#define GANGWAY_IR_KERNEL_H

#include "ir/statement.h"

struct IrLaunch {
    IrStatement *body;
};

#endif
