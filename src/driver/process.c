/* Child processes, signals and the scratch folder. */
#include "driver/process.h"

#include "driver/response_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CHILDREN = 16, MAX_COMMAND_BYTES = 100000 };
enum { GCC_CRASHED = 4 };         /* its exit status after an internal error, or a tool's crash */
enum { STACK_BYTES = 120 << 20 }; /* the kernel leaves at least 128 MiB free below the stack */

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ};

static CommandPolicy command_policy;
static const char *scratch;
static pid_t scratch_owner;
static const char *scratch_prefix = ""; /* tells a child's files from its siblings' */
static unsigned scratch_names;
static const char *volatile unfinished_output;
static const StringList *volatile unfinished_companions; /* this process's own */
static volatile pid_t children[MAX_CHILDREN];

void set_command_policy(CommandPolicy policy) {
    command_policy = policy;
}

/* Uses system calls alone, because a signal handler calls it. */
static void remove_tree(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        unlinkat(parent, name, 0);
        return;
    }
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size = 0; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const struct dirent64 *entry = (const void *)(entries + offset);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name);
            offset += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_output(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

/* gcc does not pass a signal on, so its tools would go on, and might write an output after it was
 * removed. Such orphans become this process's children. */
static void stop_descendants(void) {
    for (bool has_any = true; has_any;) {
        char list[4096];
        const int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
        const ssize_t size = file < 0 ? 0 : read(file, list, sizeof list);
        close(file);
        has_any = false;
        pid_t child = 0;
        for (ssize_t at = 0; at < size; at++) {
            if (list[at] != ' ') {
                child = 10 * child + (list[at] - '0');
                continue;
            }
            has_any |= child > 0 && kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child;
            child = 0;
        }
    }
}

static void stop_children(void) {
    bool had_any = false;
    for (size_t index = 0; index < MAX_CHILDREN; index++) {
        pid_t child = children[index];
        if (child > 0 && kill(child, SIGTERM) == 0)
            waitpid(child, NULL, 0);
        had_any |= child > 0;
        children[index] = 0;
    }
    if (had_any)
        stop_descendants();
}

static void clean_up(void) {
    stop_children();
    if (getpid() != scratch_owner)
        return;
    if (unfinished_output != NULL)
        remove_output(unfinished_output);
    remove_tree(AT_FDCWD, scratch);
}

static void end_by_signal(int number) {
    stop_children();
    const StringList *companions = unfinished_companions;
    for (size_t index = 0; companions != NULL && index < companions->count; index++)
        remove_output(companions->items[index]);
    clean_up();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

/* With a standard stream closed, gcc takes its number for a pipe, and waits on that for ever. */
static void fill_standard_streams(void) {
    int spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= STDERR_FILENO)
        spare = dup(spare);
    close(spare);
}

bool begin_work(void) {
    fill_standard_streams();
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("gangway-XXXXXX", &error);
    if (folder == NULL) {
        report_error(NO_POSITION, "cannot make a temporary folder: %s", error->message);
        return false;
    }
    scratch = g_canonicalize_filename(folder, NULL);
    scratch_owner = getpid();
    setenv("TMPDIR", scratch, 1); /* so that what a killed tool leaves is removed too */
    atexit(clean_up);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (size_t index = 0; index < COUNT_OF(fatal_signals); index++) {
        struct sigaction before;
        if (sigaction(fatal_signals[index], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal_signals[index], &action, NULL);
    }
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    return true;
}

const char *scratch_directory(void) {
    return scratch;
}

const char *scratch_path(const char *name) {
    return arena_format("%s/%s%u-%s", scratch, scratch_prefix, ++scratch_names, name);
}

void set_unfinished_output(const char *path) {
    unfinished_output = path;
}

void set_unfinished_companions(StringList paths) {
    unfinished_companions = arena_copy(&paths, sizeof paths);
}

Bytes read_file(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, &error)) {
        report_error(NO_POSITION, "%s", error->message);
        return (Bytes){0};
    }
    return (Bytes){arena_copy(contents, size + 1), size};
}

bool write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wbe");
    bool is_written = file != NULL && fwrite(bytes, 1, size, file) == size;
    if (file != NULL && fclose(file) != 0)
        is_written = false;
    if (!is_written)
        report_error(NO_POSITION, "cannot write %s: %s", path, strerror(errno));
    return is_written;
}

static void replace_child(pid_t old, pid_t replacement) {
    for (size_t index = 0; index < MAX_CHILDREN; index++) {
        if (children[index] == old) {
            children[index] = replacement;
            return;
        }
    }
    internal_error(NO_POSITION, "too many child processes");
}

static void show_command(StringList command) {
    FOR_EACH (word, command) {
        bool is_plain = g_regex_match_simple("^[-+=_.,:/@A-Za-z0-9]+$", *word, G_REGEX_RAW, 0);
        g_autofree char *quoted = g_shell_quote(*word);
        fprintf(stderr, " %s", is_plain ? *word : quoted);
    }
    fputc('\n', stderr);
}

static bool is_too_long(StringList command) {
    size_t bytes = 0;
    FOR_EACH (word, command)
        bytes += strlen(*word) + 1;
    return bytes > MAX_COMMAND_BYTES;
}

static char *const *argument_vector(StringList command) {
    StringList vector = {0};
    add_list(&vector, command);
    LIST_APPEND(&vector, NULL);
    return (char *const *)vector.items;
}

static Job spawn(StringList command, Streams streams, const char *subject) {
    const char *program = command.items[0];
    if (is_too_long(command)) {
        const char *path = scratch_path("arguments");
        const char *text = response_file_text(
            (StringList){.items = command.items + 1, .count = command.count - 1});
        if (!write_file(path, text, strlen(text)))
            return (Job){.process = -1};
        command = (StringList){0};
        ADD(&command, program, arena_format("@%s", path));
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int create = O_WRONLY | O_CREAT | O_TRUNC;
    if (streams.input != NULL)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.input, O_RDONLY, 0);
    if (streams.output != NULL)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.output, create, 0600);
    if (streams.errors != NULL)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams.errors, create, 0600);
    pid_t process = 0;
    fflush(NULL);
    int error = posix_spawnp(&process, program, &actions, NULL, argument_vector(command), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        report_error(NO_POSITION, "cannot run %s: %s", program, strerror(error));
        return (Job){.process = -1};
    }
    replace_child(0, process);
    return (Job){process, arena_format("%s, working on %s,", program, subject)};
}

Job start_command(StringList command, Streams streams, const char *subject) {
    if (command_policy != COMMANDS_RUN)
        show_command(command);
    return command_policy == COMMANDS_SHOW_ONLY ? (Job){0} : spawn(command, streams, subject);
}

/* libclang would parse on a thread of its own, whose stack is small. */
static void enlarge_stack(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES) {
        stack.rlim_cur = MIN(stack.rlim_max, STACK_BYTES);
        setrlimit(RLIMIT_STACK, &stack);
    }
    setenv("LIBCLANG_NOTHREADS", "1", 1);
}

Job start_function(bool (*function)(const void *context), const void *context, const char *what) {
    const char *prefix = arena_format("%s%u.", scratch_prefix, ++scratch_names);
    fflush(NULL);
    pid_t process = fork();
    if (process < 0) {
        report_error(NO_POSITION, "cannot start a process: %s", strerror(errno));
        return (Job){.process = -1};
    }
    if (process > 0) {
        replace_child(0, process);
        return (Job){process, what};
    }
    for (size_t index = 0; index < MAX_CHILDREN; index++)
        children[index] = 0;
    scratch_prefix = prefix;
    scratch_names = 0;
    unfinished_companions = NULL;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    enlarge_stack();
    bool succeeded = function(context);
    clean_up();
    fflush(NULL);
    _exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool finish_job(Job job) {
    if (job.process <= 0)
        return job.process == 0;
    int status = 0;
    while (waitpid(job.process, &status, 0) < 0) {
        if (errno != EINTR)
            internal_error(NO_POSITION, "%s was lost: %s", job.what, strerror(errno));
    }
    replace_child(job.process, 0);
    if (WIFSIGNALED(status))
        report_error(NO_POSITION, "%s crashed: %s", job.what, strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == GCC_CRASHED)
        report_error(NO_POSITION, "%s crashed", job.what);
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool run_command(StringList command, const char *subject) {
    return finish_job(start_command(command, (Streams){0}, subject));
}

const char *command_output(StringList command) {
    Streams streams = {.output = scratch_path("output"), .errors = "/dev/null"};
    if (!finish_job(spawn(command, streams, "a query")))
        return NULL;
    return read_file(streams.output).bytes;
}

const char *command_messages(StringList command) {
    Streams streams = {.output = "/dev/null", .errors = scratch_path("messages")};
    const bool succeeded = finish_job(spawn(command, streams, "a query"));
    const char *text = succeeded ? read_file(streams.errors).bytes : NULL;
    return text != NULL ? text : "";
}

void show_messages(const char *path) {
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (g_file_get_contents(path, &contents, &size, NULL))
        fwrite(contents, 1, size, stderr);
}

void become_command(StringList command) {
    if (is_too_long(command))
        exit(begin_work() && run_command(command, "the command line") ? EXIT_SUCCESS
                                                                      : EXIT_FAILURE);
    fflush(NULL);
    execvp(command.items[0], argument_vector(command));
    report_error(NO_POSITION, "cannot run %s: %s", command.items[0], strerror(errno));
}
