/* Child processes and temporary files. No command passes through a shell. When the driver ends,
 * by a signal too, its children are stopped, and its scratch folder and any unfinished output are
 * removed. */
#ifndef GANGWAY_DRIVER_PROCESS_H
#define GANGWAY_DRIVER_PROCESS_H

#include "driver/words.h"

#include <sys/types.h>

typedef enum { COMMANDS_RUN, COMMANDS_SHOW_AND_RUN, COMMANDS_SHOW_ONLY } CommandPolicy;
void set_command_policy(CommandPolicy policy);

/* Makes the private scratch folder. Call it once, before any of the functions below. */
bool begin_work(void);
const char *scratch_directory(void);

/* A path in the scratch folder that no process has used, and that ends in `name`. */
const char *scratch_path(const char *name);

/* The file to remove if the driver is interrupted now, or null. */
void set_unfinished_output(const char *path);

/* More such files: modules, or a rule for make. Each process has a list of its own. */
void set_unfinished_companions(StringList paths);

/* Removes a regular file, and never a device such as /dev/null. */
void remove_output(const char *path);

typedef struct {
    const void *bytes; /* followed by a zero; null if there is nothing */
    size_t size;
} Bytes;

/* These report a failure. */
Bytes read_file(const char *path);
bool write_file(const char *path, const void *bytes, size_t size);

/* Files for a command's standard streams; a null one is the driver's own. */
typedef struct {
    const char *input, *output, *errors;
} Streams;

typedef struct {
    pid_t process; /* 0: nothing to wait for; -1: it could not start */
    const char *what;
} Job;

/* `subject` is the user's file that the work is for, to name if the tool crashes. */
Job start_command(StringList command, Streams streams, const char *subject);

/* Runs the function in a copy of this process, whose memory goes when it is done. */
Job start_function(bool (*function)(const void *context), const void *context, const char *what);

/* Waits, and returns whether it succeeded. Reports a crash; a failure speaks for itself. */
bool finish_job(Job job);

bool run_command(StringList command, const char *subject);

/* What the command prints, or null if it fails. It is run whatever the policy. */
const char *command_output(StringList command);

/* The same for its standard error, but empty if it fails. */
const char *command_messages(StringList command);

/* Copies to standard error a file that took a command's messages. */
void show_messages(const char *path);

/* Becomes the command. Returns only if that fails, which it reports. */
void become_command(StringList command);

#endif
