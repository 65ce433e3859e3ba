// An argument has the value that it had at the call, whatever the callee changes.
#include <stdio.h>

typedef struct {
    int x, y[2];
} Pair;

static int bump_then_use(int *place, int value) {
    *place += 10;
    return value;
}

static void swap(int *left, int *right) {
    int saved = *left;
    *left = *right;
    *right = saved;
}

static int count_down(int n) {
    int steps = 0;
    while (n > 0)
        n /= 2, steps++;
    return steps;
}

static int spoil(Pair copy, Pair *original) {
    original->y[1] = -1;
    return copy.x + copy.y[1];
}

static int change_copy(Pair copy) {
    copy.y[0] += 5;
    return copy.y[0];
}

static int *smaller(int *left, int *right) {
    return *left < *right ? left : right;
}

static int find(const int *values, int n, int wanted) {
    int i;
    for (i = 0; i < n; i++)
        if (values[i] == wanted)
            return i;
    return -i;
}

static int classify(int n) {
    switch (n % 4) {
    case 0:
        return 7;
    case 1:
        n++;
        break;
    default:
        if (n > 100)
            goto large;
        return n;
    }
    n *= 2;
large:
    return -n;
}

static int quotient(int a, int b) {
    if (b == 0)
        return 0;
    return a / b;
}

static int odd(int n);
static int even(int n) {
    return n == 0 ? 1 : odd(n - 1);
}
static int odd(int n) {
    return n == 0 ? 0 : even(n - 1);
}

enum { N = 500, CASES = 11 };
static int results[N][CASES];

int main(void) {
#pragma acc parallel loop copy(results)
    for (int i = 0; i < N; i++) {
        int *row = results[i];
        int a = i, b = 250, n = i;
        Pair pair = {i, {1, 2}};
        int values[3] = {1, 2, 3};
        row[0] = bump_then_use(&a, a + 1);
        row[1] = bump_then_use(&row[0], row[0]);
        swap(&a, &b);
        row[2] = a - 2 * b;
        row[3] = count_down(n) + n;
        row[4] = spoil(pair, &pair);
        row[5] = change_copy(pair) + pair.y[0] + pair.y[1];
        *smaller(&a, &b) += 1000;
        row[6] = a - 3 * b + *smaller(&a, &b);
        row[7] = find(values, 3, i % 5);
        row[8] = classify(i);
        row[9] = quotient(1000, i % 3);
        row[10] = even(i % 7);
    }
    for (int which = 0; which < CASES; which++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += (long)results[i][which] * (i % 13 + 1);
        printf("%ld\n", sum);
    }
    return 0;
}
