// Every operator, starting from a value that is not its identity, at each edge of a warp and block.
// flags: -lm
#include "../parts/support.h"
#include <math.h>

static int a[N];

int main(void) {
    FILL(int, a, 1);
    FOR_EACH_TRIP_COUNT(n) {
        int sum = 7, low = 1000, high = -1000, all = 1, every = 1, any = 0, none = 0;
        unsigned product = 3, both = 0xfffffff7u, either = 1u << 30, parity = 0x100;
#pragma acc parallel loop reduction(+:sum) reduction(*:product) reduction(min:low) reduction(max:high) \
    reduction(&:both) reduction(|:either) reduction(^:parity) reduction(&&:all, every) reduction(||:any, none)
        for (int i = 0; i < n; i++) {
            sum += a[i] - 20;
            product *= 2 * a[i] + 1;
            low = a[i] + 5 < low ? a[i] + 5 : low;
            if (-a[i] - 5 > high)
                high = -a[i] - 5;
            both &= ~(1u << a[i] % 23);
            either |= 1u << a[i] % 29;
            parity ^= a[i] * i;
            all = all && i != 256;
            every = every && a[i] + 2;
            any = any || i == N - 1;
            none = none || a[i] < 0;
        }
        printf("%d integers: %d %u %d %d %x %x %x %d %d %d %d\n", n, sum, product, low, high, both,
               either, parity, all, every, any, none);

        double total = 0.5, power = 3, least = INFINITY, greatest = -INFINITY;
        float small_total = 0.25f, small_greatest = -1e30f;
#pragma acc kernels loop reduction(+:total, small_total) reduction(*:power) reduction(min:least) \
    reduction(max:greatest, small_greatest)
        for (int i = 0; i < n; i++) {
            total -= a[i];
            small_total += a[i] % 4;
            power *= i % 1000 == 0 ? -2.0 : 1.0;
            least = fmin(least, 1e300 + a[i] * 1e299);
            greatest = fmax(-1.0 - a[i], greatest);
            small_greatest = fmaxf(small_greatest, -3.0f - a[i]);
        }
        printf("%d reals: %.2f %.2f %.0f %.3g %.0f %.3g\n", n, total, small_total, power, least,
               greatest, small_greatest);
    }
    return 0;
}
