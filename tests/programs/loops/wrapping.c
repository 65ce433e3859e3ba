// Loops whose tests convert the index, or whose index wraps round, keep C's meaning.
#include "../parts/support.h"

static int a[N];

int main(int count, char **arguments) {
    (void)arguments;
    const unsigned n = N * count;
    const size_t size = n;
    FILL(int, a, 1);
#pragma acc kernels
    for (unsigned i = n - 1; i != -1u; i--)
        a[i] += i;
    SHOW(int, a, "down past zero");
#pragma acc kernels
    for (unsigned char i = 250; i != 4; i++)
        a[i] = i;
    SHOW(int, a, "up past the end of the type");
#pragma acc kernels
    for (unsigned char i = 10; i <= 200; i += 255)
        a[i] = 7;
    SHOW(int, a, "a step that wraps");
#pragma acc kernels
    for (int i = 300; (unsigned char)i; i--)
        a[i] = 8;
    SHOW(int, a, "a narrowed test");
#pragma acc kernels
    for (int i = -3; i < n - 3; i++)
        a[i + 3] = 9;
    SHOW(int, a, "negative against unsigned");
#pragma acc kernels
    for (int i = count - 4; i < size - 3; i++)
        a[i + 3] = 10;
    SHOW(int, a, "negative against size_t");
    return 0;
}
