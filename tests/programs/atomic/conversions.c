// A cast on the value that is read is kept, and a cached element is read in place.
// remark: 'lost' is in no data clause
#include "../parts/support.h"

static double x[N], y[N];

int main(void) {
    for (int i = 0; i < N; i++)
        x[i] = i * 0.25;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc cache(x[i:1])
        double value;
#pragma acc atomic read
        value = (int)x[i];
        y[i] = 4 * value;
    }
    SHOW(double, y, "read");
    int lost = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        double value;
#pragma acc atomic capture
        {
            value = (int)x[i];
            x[i] += 1;
        }
        y[i] = 4 * value + 1;
#pragma acc atomic
        lost++;
    }
    SHOW(double, y, "capture");
    return 0;
}
