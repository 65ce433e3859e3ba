/* gwinfo: the devices of this machine, the tools that the compiler finds, and how to get what is
 * missing. */
#include "driver/cards.h"
#include "driver/jitlink.h"
#include "driver/processor.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gwinfo [option]\n\n"
    "Shows the devices of this machine, and the tools that gwc finds.\n\n"
    "  --default-device   print only the device that a program built with -acc uses\n"
    "  --has-nvrtc        print nothing; succeed if gwc can compile and link for GPUs\n"
    "  --has-gpu          print nothing; succeed if there is an NVIDIA GPU\n"
    "  --install-nvrtc    fetch NVRTC and nvJitLink 12.9, with conda or pip\n"
    "  --version          show the version\n";

static void print_row(const char *label, const char *text) {
    printf("  %-14s %s\n", label, text);
}

static const char *describe_cores(void) {
    unsigned cores = g_get_num_processors();
    return arena_format("%u CPU core%s", cores, cores == 1 ? "" : "s");
}

static const char *default_device(Cards found) {
    return found.cards.count > 0 && open_nvrtc() != NULL ? found.cards.items[0].name
                                                         : describe_cores();
}

static void print_devices(Cards found) {
    printf("\nDevices, by their ACC_DEVICE_TYPE\n");
    for (size_t index = 0; index < found.cards.count; index++) {
        const Card *card = &found.cards.items[index];
        print_row(arena_format("nvidia %zu", index),
                  arena_format("%s, cc%u, %.1f GiB", card->name, card->architecture,
                               (double)card->memory / (1 << 30)));
    }
    if (found.cards.count == 0)
        print_row("nvidia", found.cuda_version == 0 ? "none: no NVIDIA driver is running" : "none");
    const char *instructions = best_instruction_set();
    print_row("multicore", instructions != NULL
                               ? arena_format("%s, %s", describe_cores(), instructions)
                               : describe_cores());
    print_row("host", "the calling thread");
    print_row("emulate", "a GPU emulated on the CPU, in programs built with -acc=emulate");
    printf("A program built here with -acc runs on: %s\n", default_device(found));
}

static void print_compiler(const char *label, const char *name, const char *package) {
    g_autofree char *path = g_find_program_in_path(name);
    StringList query = {0};
    ADD(&query, name, "-dumpfullversion");
    const char *answer = path != NULL ? command_output(query) : NULL;
    StringList version = split_words(answer != NULL ? answer : "", "\n");
    print_row(label, version.count > 0
                         ? arena_format("%s, %s", version.items[0], path)
                         : arena_format("missing: %s does not run; install %s", name, package));
}

static void print_gpu_tools(Cards found) {
    const Nvrtc *nvrtc = open_nvrtc();
    const CudaLibrary *jitlink = open_jitlink();
    print_row("NVRTC", nvrtc == NULL ? "missing: -acc builds for the CPU only"
                                     : arena_format("%d.%d, %s", nvrtc->major, nvrtc->minor,
                                                    nvrtc->library.path));
    if (nvrtc != NULL) {
        const char *list = "";
        FOR_EACH (architecture, nvrtc->architectures)
            list = arena_format("%s cc%u", list, *architecture);
        print_row("", arena_format("builds for%s", list));
    }
    print_row("nvJitLink",
              jitlink == NULL ? "missing: GPU code cannot call across files" : jitlink->path);
    int driver_major = found.cuda_version / 1000;
    if (found.cuda_version != 0)
        print_row("GPU driver",
                  arena_format("CUDA %d.%d", driver_major, found.cuda_version % 1000 / 10));
    if (nvrtc != NULL && found.cuda_version != 0 && driver_major < nvrtc->major)
        printf("\nThis driver cannot run code from NVRTC %d. Update it, or %s\n", nvrtc->major,
               how_to_get_nvrtc());
    if (jitlink == NULL)
        printf("\nTo get what is missing, %s\n", how_to_get_nvrtc());
}

static bool print_report(void) {
    if (!begin_work())
        return false;
    Cards found = find_cards();
    printf("Gangway " GANGWAY_VERSION "\n");
    print_devices(found);
    printf("\nTools\n");
    print_compiler("C compiler", host_compiler(false), "gcc");
    print_compiler("C++ compiler", host_compiler(true), "g++");
    print_compiler("Fortran", fortran_compiler(), "gfortran");
    const char *runtime = installed_path("lib/libgangway.so");
    print_row("Runtime", g_file_test(runtime, G_FILE_TEST_EXISTS)
                             ? runtime
                             : arena_format("missing: %s", runtime));
    print_gpu_tools(found);
    return true;
}

static bool install_nvrtc(void) {
    StringList command = {0};
    ADD(&command, installed_path("libexec/gangway/install-nvrtc"), "--into", folder_for_nvrtc());
    become_command(command);
    return false;
}

static bool answer(const char *option) {
    if (strcmp(option, "--has-nvrtc") == 0)
        return open_jitlink() != NULL;
    if (strcmp(option, "--has-gpu") == 0)
        return find_cards().cards.count > 0;
    if (strcmp(option, "--default-device") == 0)
        return puts(default_device(find_cards())) >= 0;
    if (strcmp(option, "--install-nvrtc") == 0)
        return install_nvrtc();
    if (strcmp(option, "--version") == 0)
        return puts("gwinfo (Gangway) " GANGWAY_VERSION) >= 0;
    if (strcmp(option, "--help") == 0)
        return fputs(usage, stdout) >= 0;
    report_error(NO_POSITION, "unknown option '%s'; see --help", option);
    return false;
}

int main(int count, char **arguments) {
    if (count > 2) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    return (count == 2 ? answer(arguments[1]) : print_report()) ? EXIT_SUCCESS : EXIT_FAILURE;
}
