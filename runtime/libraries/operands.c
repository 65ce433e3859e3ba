/* Brings the arrays of a call to where it runs, and its results back. Only a matrix's own rows
 * move, never the rest of its leading dimension. */
#include "core/failure.h"
#include "libraries/call.h"
#include "managed/managed.h"
#include "memory/hooks.h"
#include "memory/transfer.h"

#include <stdlib.h>

/* Smaller managed arrays share their pages, so they are copied unless the device has them. */
enum { SMALLEST_CLAIM = 128 << 10 };

static Region *state_of(Call *call) {
    return region_of(&call->region);
}

size_t operand_span(const Operand *operand) {
    return ((size_t)(operand->columns - 1) * (size_t)operand->leading + (size_t)operand->rows) *
           operand->element_size;
}

static Address given_address(const Call *call, const Operand *operand) {
    return address_of(call->arguments[operand->argument]);
}

static bool asks_for_sizes(const Call *call) {
    return call->size_argument && *(const int32_t *)call->arguments[call->size_argument] == -1;
}

static void take_present(Call *call, Device *device, Operand *operand, Address host) {
    Mapping *mapping = present_holding(&device->table, host, operand_span(operand));
    if (!mapping)
        fail_as(acc_error_partly_present, device->caller,
                "only a part of the argument %s is present on %s %d", operand->name,
                device->operations->name, device->number);
    operand->residence = RESIDES_ON_DEVICE;
    operand->device = mapping_to_device(mapping, host);
    if (asks_for_sizes(call))
        return;
    operand->present = host;
    errand_prepare(&call->errand, device, mapping,
                   (size_t)operand->rows * (size_t)operand->columns * operand->element_size,
                   operand->use & USE_READS);
}

/* The result without which nobody would make the call. */
static size_t main_role(const Call *call) {
    if (call->routine == GANGWAY_GESVD || call->routine == GANGWAY_SYEVD)
        return OPERAND_LIST;
    size_t role = OPERAND_C;
    while (role > OPERAND_A && !(call->operands[role].use & USE_WRITES))
        role--;
    return role;
}

void call_finish_errand(Call *call, Device *device) {
    for (size_t role = 0; role < OPERAND_WORK; role++) {
        const Operand *operand = &call->operands[role];
        Mapping *mapping = operand->present && operand->use & USE_WRITES
                               ? present_holding(&device->table, operand->present, 1)
                               : NULL;
        if (!mapping)
            continue;
        present_expose(&device->table, mapping);
        errand_finish(&call->errand, device, mapping, role == main_role(call));
    }
}

void call_locate(Call *call, Device *device, bool takes_present) {
    for (size_t role = 0; role < OPERAND_COUNT; role++) {
        Operand *operand = &call->operands[role];
        if (!operand->name)
            continue;
        const Address address = given_address(call, operand);
        operand->residence = residence_of(device, address, operand_span(operand));
        if (operand->residence == RESIDES_ON_DEVICE)
            operand->device = address;
        else if (operand->residence == RESIDES_ON_BOTH && takes_present && role < OPERAND_WORK)
            take_present(call, device, operand, address);
        else if (operand->residence == RESIDES_ON_BOTH && operand->use & USE_READS)
            warn_if_stale(device, address, operand_span(operand),
                          "put the call in host_data, or add 'use nvlamath'");
    }
}

Address call_allocate(Call *call, size_t size) {
    Region *state = state_of(call);
    Block *block = pool_try_allocate(&state->device->memory, size, state->queue);
    if (!block) {
        call->obstacle = "its arrays do not fit on the device";
        return 0;
    }
    if (state->device->operations->poison)
        state->device->operations->poison(state->device, queue_submit(state->queue), block->address,
                                          size);
    call->temporaries[call->temporary_count++] = block;
    return block->address;
}

void call_release(Call *call) {
    Region *state = state_of(call);
    while (call->temporary_count > 0)
        pool_release(&state->device->memory, call->temporaries[--call->temporary_count],
                     state->queue);
}

static void move(Call *call, const Operand *operand, Direction direction) {
    const bool is_dense = operand->rows == operand->leading || operand->columns == 1;
    const size_t width =
        is_dense ? operand_span(operand) : (size_t)operand->rows * operand->element_size;
    const Transfer transfer = {
        .device = operand->device,
        .host = given_address(call, operand),
        .width = width,
        .height = is_dense ? 1 : (size_t)operand->columns,
        .pitch = is_dense ? width : (size_t)operand->leading * operand->element_size};
    transfer_bytes(state_of(call), &transfer, direction, operand->name);
}

/* ---- For the device ---- */

static bool is_claimed(const Operand *operand) {
    return operand->residence == RESIDES_AWAY ||
           (operand->residence == RESIDES_MANAGED && operand_span(operand) >= SMALLEST_CLAIM);
}

bool call_stage(Call *call) {
    for (size_t role = 0; role < OPERAND_WORK; role++) {
        Operand *operand = &call->operands[role];
        if (!operand->name || operand->residence == RESIDES_ON_DEVICE)
            continue;
        if (is_claimed(operand)) {
            operand->device = managed_translate(state_of(call)->device, operand->name,
                                                given_address(call, operand),
                                                operand->use & USE_WRITES ? GANGWAY_MAY_WRITE : 0);
            continue;
        }
        operand->device = call_allocate(call, operand_span(operand));
        operand->is_staged = true;
        if (!operand->device)
            return false;
        if (operand->use & USE_READS)
            move(call, operand, TO_DEVICE);
    }
    return true;
}

void call_unstage(Call *call) {
    for (size_t role = 0; role < OPERAND_WORK; role++)
        if (call->operands[role].is_staged && call->operands[role].use & USE_WRITES)
            move(call, &call->operands[role], TO_HOST);
}

/* ---- For the host ---- */

static bool is_borrowed(const Call *call, size_t role, bool is_query) {
    return call->operands[role].name && call->operands[role].residence == RESIDES_ON_DEVICE &&
           (role >= OPERAND_WORK || !is_query);
}

void call_borrow(Call *call, bool is_query) {
    for (size_t role = 0; role < OPERAND_COUNT; role++) {
        Operand *operand = &call->operands[role];
        if (!is_borrowed(call, role, is_query))
            continue;
        operand->rows = is_query ? 1 : operand->rows;
        call->arguments[operand->argument] = allocate_zeroed(operand_span(operand), 1);
        if (role < OPERAND_WORK)
            move(call, operand, TO_HOST);
    }
    queue_finish(state_of(call)->queue);
}

void call_give_back(Call *call, bool is_query) {
    for (size_t role = 0; role < OPERAND_COUNT; role++) {
        const Operand *operand = &call->operands[role];
        if (!is_borrowed(call, role, is_query))
            continue;
        if (operand->use & USE_WRITES)
            move(call, operand, TO_DEVICE);
        queue_finish(state_of(call)->queue);
        free(call->arguments[operand->argument]);
    }
}
