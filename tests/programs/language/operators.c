// Compound assignment, increments, short circuits and other expressions with side effects.
#include "../parts/support.h"
#include <stdbool.h>

static int in[N], out[10][N];

int main(void) {
    FILL(int, in, 2);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int x = in[i];
        x += 9, x *= 13, x -= i, x /= 3, x %= 1000, x &= 0x7ff, x <<= 3, x |= 5, x ^= i, x >>= 1;
        out[0][i] = x;

        unsigned char narrow = (unsigned char)in[i];
        int truncated = in[i];
        bool flag = false;
        narrow += 200;
        narrow /= -1;
        truncated *= 2.5;
        truncated -= 0.5f;
        flag += 2;
        out[1][i] = narrow + 256 * truncated + flag;

        int y = in[i];
        const int before = y++, after = ++y, down = y--;
        out[2][i] = before + 3 * after + 7 * down + 11 * --y;

        int calls = 0;
        const int both = in[i] > 50 && ++calls;
        const int either = in[i] % 2 || (calls += 10, 0);
        out[3][i] = both + 2 * either + 4 * calls;

        int left = 0, right = 0;
        const int picked = in[i] % 3 ? (left = 5) : right++;
        out[4][i] = picked + 10 * left + 100 * right;

        int cells[3] = {1, 2, 3}, at = 0;
        cells[at++] += in[i];
        cells[++at]++;
        out[5][i] = cells[0] + 1000 * cells[2] + 10000 * at;

        int a, b;
        char c;
        a = c = b = in[i] + 200;
        out[6][i] = a - b + c;

        out[7][i] = in[i] % 4 != 0 && 100 / (in[i] % 4) > 40 ? - -in[i] : +~in[i] - (i - (in[i] - 1));
        out[8][i] = ({ int twice = 2 * in[i]; twice > 100 ? twice - 100 : twice; }) + (in[i] % 5 ?: 77);
        out[9][i] = _Generic(in[i] * 1.0f, float: 1, double: 2, default: 3) + i[in] +
                    (int)__builtin_expect(in[i] > 3, 1);
    }
    const char *const labels[] = {"compound",   "computation type", "increments", "short circuit",
                                  "conditional", "one evaluation",  "chained",    "precedence",
                                  "GNU forms",  "_Generic"};
    for (int row = 0; row < 10; row++)
        SHOW(int, out[row], "%s", labels[row]);
    return 0;
}
