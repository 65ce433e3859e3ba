// Every kind of statement inside a parallel loop, diverging between neighbouring iterations.
#include "../parts/support.h"

static int in[N], out[N];

static void loops(void) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int value = in[i] + 1, steps = 0;
        while (value != 1) {
            value = value % 2 ? 3 * value + 1 : value / 2;
            if (++steps == 40)
                break;
        }
        do {
            steps += 100;
            if (steps % 3 == 0)
                continue;
            steps++;
        } while (steps < 4 * in[i]);
        for (int low = 0, high = in[i] % 9; low < high; low++, high--) {
            if (low == 1)
                continue;
            steps += low * high;
        }
        int left = in[i] % 5;
        for (; left--;)
            steps += 2;
        for (;; left++)
            if (left > 2)
                break;
        for (left = 0;;)
            if (++left > in[i] % 3)
                break;
        while ((value /= 2) > 0)
            ;
        out[i] = steps + left + value;
    }
    SHOW(int, out, "while, do, for");
}

static void switches(void) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            switch ((in[i] + round) % 12) {
            case 0:
                sum += 1;
                // fall through
            case 1:
                sum += 2;
                break;
            default:
                sum += 4;
                // fall through
            case 2: {
                switch (i % 2) {
                case 1:
                    sum += 8;
                    break;
                }
                break;
            }
            case 3:
                continue;
            case 5 ... 7:
                sum *= 3;
            }
            sum += 16;
        }
        out[i] = sum;
    }
    SHOW(int, out, "switch");
}

static void jumps(void) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int tries = 0;
    again:
        for (int j = 0; j < 10; j++)
            for (int k = 0; k < 10; k++)
                if (j * k == in[i] + tries)
                    goto found;
        if (++tries < 3)
            goto again;
        if (i % 2)
            goto done;
        int late;
        late = -in[i];
        tries = late;
    found:
        tries += 1000;
    done:
        out[i] = tries;
    }
    SHOW(int, out, "goto");

#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        if (in[i] < 30)
            continue;
        else if (in[i] < 60) {
            if (i % 2)
                out[i] = -1;
        } else
            out[i] = -2;
    }
    SHOW(int, out, "continue in the parallel loop");
}

// A construct is one statement of the host code, and captures none of its jumps.
static void round_regions(void) {
    for (int round = 0;; round++) {
        if (round == 4)
            break;
        if (round == 1)
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                out[i] += 5;
        else if (round == 2)
            continue;
        else
            switch (round) {
            case 0:;
#pragma acc parallel loop
                for (int i = 0; i < N; i++)
                    out[i] *= 2;
                break;
            default:
                out[0]++;
            }
    }
    SHOW(int, out, "regions inside host control flow");
}

int main(void) {
    FILL(int, in, 4);
    loops();
    switches();
    jumps();
    round_regions();
    return 0;
}
