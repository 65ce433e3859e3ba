/* A CUDA driver with one cc90 card that runs nothing. The call named in FAILING gives the result in
 * RESULT, and in a forked child every call fails, as with NVIDIA's. Other entry points are made by
 * the test. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t owner;

int outcome(const char *call) {
    if (owner != 0 && owner != getpid())
        return 3;
    const char *failing = getenv("FAILING");
    return failing != NULL && strcmp(failing, call) == 0 ? atoi(getenv("RESULT")) : 0;
}

int cuInit(unsigned flags) {
    owner = getpid();
    return outcome("cuInit");
}

int cuGetErrorString(int result, const char **text) {
    *text = "it failed";
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = 1;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 76 ? 0 : 9;
    return 0;
}
