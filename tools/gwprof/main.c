/* gwprof: runs a program, or reads stored profiles, and reports where the time went. */
#include "gwprof/report.h"
#include "gwprof/run.h"
#include "gwprof/trace.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

enum { FAILED = 125, LINE_LIMIT = 15 };

static const char usage[] =
    "Usage: gwprof [option]... -- PROGRAM [ARGUMENT]...\n"
    "       gwprof [option]... TRACE.json...\n\n"
    "Runs a program that Gangway built, reports on standard error where its time went, and\n"
    "returns its exit status. The second form merges stored traces, and reports on them.\n\n"
    "  --trace FILE.json   store the profile as a Chrome trace, which Perfetto opens\n"
    "  --html FILE.html    write a page with the timeline and the tables\n"
    "  --all               print every row of the tables, not only the first 15\n"
    "  --version           show the version\n\n"
    "Under mpirun, each rank writes FILE.RANK.json and FILE.RANK.html.\n";

typedef struct {
    const char *trace, *page;
    size_t line_limit;
    bool runs_program;
    char **operands;
} Request;

/* Ends the program unless there is work to do. Without --, a file that can be run is a program. */
static Request parse_request(int count, char **arguments) {
    static const struct option options[] = {
        {"trace", required_argument, NULL, 't'}, {"html", required_argument, NULL, 'p'},
        {"all", no_argument, NULL, 'a'},         {"version", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},        {0}};
    Request request = {.line_limit = LINE_LIMIT};
    for (int option = 0; (option = getopt_long(count, arguments, "+h", options, NULL)) != -1;) {
        if (option == 't' || option == 'p') {
            *(option == 't' ? &request.trace : &request.page) = optarg;
        } else if (option == 'a') {
            request.line_limit = SIZE_MAX;
        } else {
            fputs(option == 'v' ? "gwprof (Gangway) " GANGWAY_VERSION "\n" : usage,
                  option == '?' ? stderr : stdout);
            exit(option == '?' ? FAILED : EXIT_SUCCESS);
        }
    }
    if (optind == count) {
        fputs(usage, stderr);
        exit(FAILED);
    }
    request.operands = arguments + optind;
    g_autofree char *program = g_find_program_in_path(arguments[optind]);
    request.runs_program = strcmp(arguments[optind - 1], "--") == 0 ||
                           (program != NULL && !g_str_has_suffix(program, ".json"));
    return request;
}

static const char *path_for_rank(const char *path) {
    if (path == NULL || mpi_rank() < 0)
        return path;
    return arena_format("%s.%d%s", without_suffix(path), mpi_rank(), file_suffix(path));
}

/* Asked before the run, so that a long one is not wasted. */
static bool can_write(const char *path) {
    if (path == NULL)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    errno = EISDIR;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
        (access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0)))
        return true;
    report_error(NO_POSITION, "cannot write %s: %s", path, strerror(errno));
    return false;
}

/* A page has a report, and a trace none. */
static bool write_output(const char *path, const Profile *profile, const Report *report) {
    if (path == NULL)
        return true;
    FILE *stream = fopen(path, "we");
    if (stream != NULL) {
        if (report != NULL)
            write_page(stream, profile, report);
        else
            write_trace(stream, profile);
        const bool has_failed = ferror(stream) != 0;
        if (fclose(stream) == 0 && !has_failed)
            return true;
    }
    report_error(NO_POSITION, "cannot write %s: %s", path, strerror(errno));
    return false;
}

static int compare_processes(const void *left, const void *right) {
    const Process *first = left;
    const Process *second = right;
    const double order =
        first->rank != second->rank ? first->rank - second->rank : first->date - second->date;
    return (order > 0) - (order < 0);
}

static bool present(const Request *request, Profile *profile) {
    if (profile->count == 0) {
        report_warning(NO_POSITION,
                       "there is no profile: no process used Gangway's runtime. Build the program "
                       "with -acc or -Mprof=func");
        return true;
    }
    qsort(profile->items, profile->count, sizeof(Process), compare_processes);
    const Report report = make_report(profile);
    const bool has_trace = write_output(request->trace, profile, NULL);
    const bool has_page = write_output(request->page, profile, &report);
    print_report(request->runs_program ? stderr : stdout, &report, request->line_limit);
    return has_trace && has_page;
}

int main(int count, char **arguments) {
    Request request = parse_request(count, arguments);
    if (request.runs_program) {
        request.trace = path_for_rank(request.trace);
        request.page = path_for_rank(request.page);
    }
    if (!can_write(request.trace) || !can_write(request.page))
        return FAILED;
    Profile profile = {0};
    Outcome outcome = {.has_started = true};
    if (request.runs_program)
        outcome = run_profiled(&profile, request.operands);
    for (char **path = request.operands; !request.runs_program && *path != NULL; path++)
        if (!read_trace(&profile, *path))
            return FAILED;
    if (outcome.signal != 0)
        report_note(NO_POSITION, "%s was ended by signal %d (%s)", request.operands[0],
                    outcome.signal, strsignal(outcome.signal));
    if (outcome.has_started && !present(&request, &profile) && outcome.status == 0)
        return FAILED;
    return outcome.status;
}
