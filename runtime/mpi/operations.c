/* Follows each buffer from the call that gives it to MPI to the one that completes its operation.
 *
 * The copy of a device buffer is filled as the operation starts, and a result is uploaded as it
 * ends. A result's copy is filled too: a message may be short or cancelled, and the
 * bytes that it does not bring must keep their values. */
#include "mpi/wrappers.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Pending {
    struct Pending *next;
    Address handle;
    bool is_in_epoch;
    bool is_active; /* a persistent request is not, between its uses */
    const char *call;
    Loan loan;
} Pending;

static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static Pending *_Atomic pending;

/* Sends whose requests the program has freed. Each keeps its request, until that is complete. */
static Pending *_Atomic abandoned;

static void push(Pending *_Atomic *list, Pending *entry) {
    pthread_mutex_lock(&pending_lock);
    entry->next = *list;
    *list = entry;
    pthread_mutex_unlock(&pending_lock);
}

static void begin_use(const Loan *loan) {
    if (loan->stage)
        services->download(loan->stage);
}

static void end_use(const Loan *loan) {
    if (loan->stage && loan->is_result)
        services->upload(loan->stage);
}

static void return_loan(Loan *loan) {
    services->release(&loan->hold);
    if (loan->stage)
        services->close_stage(loan->stage);
}

static void reap_abandoned(void) {
    pthread_mutex_lock(&pending_lock);
    Pending *entries = atomic_exchange(&abandoned, NULL);
    pthread_mutex_unlock(&pending_lock);
    for (Pending *next = NULL; entries; entries = next) {
        next = entries->next;
        if (finish_if_complete(entries->handle)) {
            return_loan(&entries->loan);
            free(entries);
        } else {
            push(&abandoned, entries);
        }
    }
}

/* ---- Starting ---- */

static void keep_loan(const Loan *loan, const Call *call, const Address *words) {
    const void *handle =
        call->result ? pointer_to(words[call->result - 1]) : &words[call->owner + call->epoch - 1];
    Pending *entry = zeroed_memory(1, sizeof *entry);
    *entry = (Pending){.handle = load_handle(handle, 0),
                       .is_in_epoch = call->epoch,
                       .is_active = !call->is_persistent,
                       .call = call->name,
                       .loan = *loan};
    push(&pending, entry);
}

intptr_t start_operation(Function *function, Address *words, const Call *call) {
    if (!services->is_needed())
        return call_with_words(function, words);
    if (abandoned)
        reap_abandoned();
    Loan loans[BUFFER_LIMIT];
    for (size_t i = 0; i < BUFFER_LIMIT; i++) {
        loans[i] = lend_buffer(call, &call->buffers[i], words);
        if (!call->is_persistent)
            begin_use(&loans[i]);
    }
    const int error = (int)call_with_words(function, words);
    const bool goes_on = call->result || call->owner || call->epoch;
    for (Loan *loan = loans; loan < loans + BUFFER_LIMIT; loan++) {
        if (goes_on && !error && (loan->hold.is_held || loan->stage)) {
            keep_loan(loan, call, words);
            continue;
        }
        if (!goes_on)
            end_use(loan);
        return_loan(loan);
    }
    return error;
}

/* Moves the entries for a handle to a list of the caller's, before MPI can reuse the handle. */
static Pending *take_entries(Address handle, bool only_in_epoch) {
    pthread_mutex_lock(&pending_lock);
    Pending *taken = NULL;
    Pending *rest = pending;
    for (Pending **link = &rest; *link;) {
        Pending *entry = *link;
        if (entry->handle == handle && (entry->is_in_epoch || !only_in_epoch)) {
            *link = entry->next;
            entry->next = taken;
            taken = entry;
        } else {
            link = &entry->next;
        }
    }
    pending = rest;
    pthread_mutex_unlock(&pending_lock);
    return taken;
}

static size_t handle_count(const Address *words, const Handles *handles) {
    const int count = handles->count ? (int)words[handles->count - 1] : 1;
    return pending && count > 0 && words[handles->handles - 1] ? (size_t)count : 0;
}

static Address handle_at(const Address *words, const Handles *handles, size_t index) {
    const Address *word = &words[handles->handles - 1];
    return load_handle(handles->takes_value ? word : pointer_to(*word), index);
}

intptr_t start_requests(Function *function, Address *words, const Handles *handles) {
    const size_t count = handle_count(words, handles);
    for (size_t i = 0; i < count; i++) {
        Pending *entries = take_entries(handle_at(words, handles, i), false);
        for (Pending *next = NULL; entries; entries = next) {
            next = entries->next;
            begin_use(&entries->loan);
            entries->is_active = true;
            push(&pending, entries);
        }
    }
    return call_with_words(function, words);
}

/* ---- Completing ---- */

static void finish_entries(Pending *entries, bool is_done, bool is_freed) {
    for (Pending *next = NULL; entries; entries = next) {
        next = entries->next;
        if (entries->is_active && (is_done || is_freed)) {
            end_use(&entries->loan);
            entries->is_active = false;
        }
        if (is_freed) {
            return_loan(&entries->loan);
            free(entries);
        } else {
            push(&pending, entries);
        }
    }
}

static const int *ints_at(const Address *words, uint8_t word) {
    return pointer_to(words[word - 1]);
}

static bool is_reported(const Address *words, const Handles *handles, size_t index) {
    if (handles->flag && !*ints_at(words, handles->flag))
        return false;
    if (!handles->indices)
        return true;
    const int count = handles->index_count ? *ints_at(words, handles->index_count) : 1;
    for (int i = 0; i < count; i++)
        if (ints_at(words, handles->indices)[i] == (int)index)
            return true;
    return false;
}

/* A handle that is freed becomes the null one. A persistent request outlives its waits. */
intptr_t complete_handles(Function *function, Address *words, const Handles *handles) {
    const size_t count = handle_count(words, handles);
    if (count == 0)
        return call_with_words(function, words);
    Pending **taken = (Pending **)zeroed_memory(count, sizeof *taken);
    for (size_t i = 0; i < count; i++)
        taken[i] = take_entries(handle_at(words, handles, i), false);
    const int error = (int)call_with_words(function, words);
    for (size_t i = 0; i < count; i++) {
        if (taken[i])
            finish_entries(taken[i], !error && is_reported(words, handles, i),
                           taken[i]->handle != handle_at(words, handles, i));
    }
    free((void *)taken);
    return error;
}

/* MPI goes on reading a send's buffer after its request is freed. */
intptr_t free_request(Function *function, Address *words, const Handles *handles) {
    if (handle_count(words, handles) == 0)
        return call_with_words(function, words);
    Pending *entries = take_entries(handle_at(words, handles, 0), false);
    if (!entries || !entries->is_active || is_complete(entries->handle)) {
        finish_entries(entries, true, true);
        return call_with_words(function, words);
    }
    if (entries->next || (entries->loan.stage && entries->loan.is_result))
        services->fail(entries->call, "its request is freed while data may still arrive, which "
                                      "then could not reach the device\n  wait for it first");
    push(&abandoned, entries);
    store_null_request(pointer_to(words[0]));
    return 0;
}

intptr_t end_epoch(Function *function, Address *words, size_t word) {
    const intptr_t error = call_with_words(function, words);
    if (pending)
        finish_entries(take_entries(load_handle(&words[word - 1], 0), true), true, true);
    return error;
}
