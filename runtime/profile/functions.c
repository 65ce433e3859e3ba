/* Times functions for gwprof, and makes them ranges for Nsight. Each thread has tallies of its own,
 * so a call takes no lock unless it is the first, or long enough to be shown on the timeline. */
#include "profile/functions.h"

#include "core/clock.h"
#include "core/failure.h"
#include "core/tree.h"
#include "profile/code.h"
#include "profile/event.h"
#include "profile/ledger.h"
#include "profile/nvtx_tools.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { SHORTEST_SPAN = 50000 };

typedef struct {
    Node node; /* keyed by its address */
    Tally *tally;
    char *name; /* for Nsight */
} Function;

typedef struct {
    const Function *function;
    int64_t start;
} Call;

typedef struct {
    Tree functions;
    Call *calls;
    size_t depth, capacity;
    int64_t paused_at; /* or 0 */
    bool is_in_hook;   /* which may call an allocator that is itself instrumented */
} Thread;

typedef void Hook(void *function, void *caller);

static THREAD_LOCAL Thread thread;
static pthread_key_t thread_key;

/* Another profiler's hooks, which the program would have had without these. */
static Hook *next_enter, *next_exit;
static bool has_nsight;
static atomic_bool is_started;

#pragma GCC visibility push(default)
Hook __cyg_profile_func_enter, __cyg_profile_func_exit;
#pragma GCC visibility pop

static void forget_thread(void *unused) {
    (void)unused;
    thread.is_in_hook = true;
    while (thread.functions.root) {
        Function *function = OWNER_OF(thread.functions.root, Function, node);
        tree_remove(&thread.functions, &function->node);
        free(function->name);
        free(function);
    }
    free(thread.calls);
    thread.depth = 0;
}

static Hook *next_hook(const char *name) {
    Hook *hook = NULL;
    const void *entry = dlsym(RTLD_NEXT, name);
    memcpy((void *)&hook, (const void *)&entry, sizeof hook);
    return hook;
}

static void start(void) {
    thread.is_in_hook = true;
    next_enter = next_hook("__cyg_profile_func_enter");
    next_exit = next_hook("__cyg_profile_func_exit");
    has_nsight = nvtx_tool()->push != NULL;
    if (pthread_key_create(&thread_key, forget_thread) != 0)
        fail(NULL, "the process has no thread-specific key left");
    thread.is_in_hook = false;
    is_started = true;
}

static const Function *function_at(Address address) {
    Function *function = OWNER_OF(tree_find(&thread.functions, address), Function, node);
    if (function)
        return function;
    pthread_setspecific(thread_key, &thread);
    function = allocate_zeroed(1, sizeof *function);
    function->name = has_nsight ? name_function(address) : NULL;
    if (ledger) {
        ledger_lock();
        function->tally = ledger_tally(&(TallyKey){.kind = TALLY_FUNCTION,
                                                   .thread = thread_number(),
                                                   .code = ledger_text(describe_address(address))});
        ledger_unlock();
    }
    tree_insert(&thread.functions, &function->node, address, 0);
    return function;
}

static Tally *running_tally(void) {
    return ledger && thread.depth > 0 ? thread.calls[thread.depth - 1].function->tally : NULL;
}

static void stop_own_time(int64_t now) {
    Tally *tally = running_tally();
    if (tally && tally->running_since) {
        tally->own += now - tally->running_since;
        tally->running_since = 0;
    }
}

static void start_own_time(int64_t now) {
    Tally *tally = running_tally();
    if (tally && !thread.paused_at)
        tally->running_since = now;
}

void functions_pause(void) {
    if (thread.depth == 0)
        return;
    thread.paused_at = clock_now();
    stop_own_time(thread.paused_at);
}

void functions_resume(void) {
    if (!thread.paused_at)
        return;
    const int64_t now = clock_now();
    Tally *tally = running_tally();
    if (tally)
        tally->in_runtime += now - thread.paused_at;
    thread.paused_at = 0;
    start_own_time(now);
}

static void enter(Address address) {
    const Function *function = function_at(address);
    const int64_t now = clock_now();
    stop_own_time(now);
    thread.calls = make_room(thread.calls, thread.depth, &thread.capacity, sizeof(Call));
    thread.calls[thread.depth++] = (Call){function, now};
    if (running_tally())
        tally_open(function->tally, now);
    start_own_time(now);
    if (has_nsight)
        nvtx_tool()->push(function->name);
}

static void leave_one(int64_t now) {
    Tally *tally = running_tally();
    const int64_t began = thread.calls[thread.depth - 1].start;
    stop_own_time(now);
    thread.depth--;
    if (tally)
        tally_close(tally, now);
    if (tally && now - began >= SHORTEST_SPAN) {
        ledger_lock();
        ledger_add_span(tally, SPAN_ON_THREAD, thread_number(), began, now, 0);
        ledger_unlock();
    }
    if (has_nsight && nvtx_tool()->pop)
        nvtx_tool()->pop();
}

/* The calls that a longjmp has skipped end with the one that it returned to. */
static void leave(Address address) {
    size_t depth = thread.depth;
    while (depth > 0 && thread.calls[depth - 1].function->node.key != address)
        depth--;
    if (depth == 0)
        return;
    const int64_t now = clock_now();
    while (thread.depth >= depth)
        leave_one(now);
    start_own_time(now);
}

static void run_hook(void (*step)(Address), Hook *const *next, void *function, void *caller) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (thread.is_in_hook)
        return;
    if (!is_started)
        pthread_once(&once, start);
    if (ledger || has_nsight) {
        thread.is_in_hook = true;
        step(address_of(function));
        thread.is_in_hook = false;
    }
    if (*next)
        (*next)(function, caller);
}

void __cyg_profile_func_enter(void *function, void *caller) {
    run_hook(enter, &next_enter, function, caller);
}

void __cyg_profile_func_exit(void *function, void *caller) {
    run_hook(leave, &next_exit, function, caller);
}
