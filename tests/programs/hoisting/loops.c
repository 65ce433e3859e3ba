// Host loops whose data stays on the device, and host code that must still see it. The driver test
// hoisting.sh checks the limits on transfers; each loop runs 30 times.
// sources: ../parts/hoisting_elsewhere.c
// devices: emulate nvidia
// remark: Copies of a, b hoisted out of the host loop
// remark: Hoisted data goes home before the call of double_first
// remark: not hoisted out of the host loop: the call of double_first at line
// remark: Copies not hoisted out of the host loop: the construct is asynchronous
// remark: the recursive call of recurse
#include <openacc.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, STEPS = 30 };
static int a[N], b[N], grid[N][N], other[N][N];
void double_first(int *values);

static void show(const char *name, const int *values, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 31 + (unsigned)values[i];
    printf("%s %u\n", name, sum);
}

static void report(int step) {
    for (int i = N - 3; i < N - 1; i++)
        printf("step %d: %d\n", step, other[i][i]);
}

// transfers: stencil 10
static void stencil(void) {
    for (int step = 1; step <= STEPS; step++) {
#pragma acc kernels
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                other[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) % 97;
#pragma acc kernels
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                grid[i][j] = other[i][j] + step;
        if (step % 15 == 0)
            report(step);
    }
}

// transfers: other_file 12
static void other_file(void) {
    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop copy(a) copyin(b[0:N])
        for (int i = 0; i < N; i++)
            a[i] = (a[i] + b[i]) % 1000;
        if (step % 10 == 0)
            double_first(a);
    }
}

static void every_time(void) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += i;
        double_first(a);
    }
}

// transfers: add 4
static int add(int *to, const int *from, int n) {
    int most = 0;
#pragma acc parallel loop reduction(max : most)
    for (int i = 0; i < n; i++) {
        to[i] = (to[i] + from[i]) % 1000;
        most = to[i] > most ? to[i] : most;
    }
    return most;
}

static void swapped_pointers(void) {
    int *first = a, *second = b;
    int *history = malloc(STEPS * sizeof *history);
    for (int step = 0; step < STEPS; step++) {
        history[step] = add(first, second, N);
        int *spare = first;
        first = second;
        second = spare;
    }
    show("history", history, STEPS);
    free(history);
}

static int next_value(int *values) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        values[i] += 1;
    return 7;
}

static void stored_after_call(void) {
    for (int step = 0; step < 4; step++)
        a[step] = next_value(a);
}

static void discarded_stores(void) {
    for (int step = 0; step < 4; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += 2;
#pragma acc parallel loop copyin(a) copyout(b)
        for (int i = 0; i < N; i++)
            b[i] = a[i] *= 3;
    }
}

static void aliases_and_sections(void) {
    int *middle = &a[10];
    for (int step = 0; step < 12; step++) {
#pragma acc parallel loop copy(a[step:20])
        for (int i = step; i < step + 20; i++)
            a[i] += step;
        middle[step] += middle[step + 1];
#pragma acc parallel loop copyout(b[0:10 + step])
        for (int i = 0; i < 10 + step; i++)
            b[i] = middle[i];
    }
}

// transfers: guarded 4
static void guarded(int *to, const int *from, int n) {
    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            if (from[i] % 2 == 0 || i == 0)
                to[i] += step;
    }
}

// transfers: by_rows 140
static void by_rows(void) {
    int *from[2] = {grid[0], grid[2]}, *to[2] = {other[0], other[2]};
    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop copyin(from[0:2][0:N]) copy(to[0:2][0:N])
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < N; j++)
                to[i][j] += from[i][j];
    }
    show("rows", other[2], N);
}

// transfers: inner_data 3
static void inner_data(void) {
    for (int step = 0; step < STEPS; step++) {
#pragma acc data copy(a) create(b)
        {
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                b[i] = a[N - 1 - i];
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                a[i] = b[i] + i;
        }
    }
}

static void observers(void) {
    for (int step = 0; step < 4; step++) {
#pragma acc parallel loop if (step != 2)
        for (int i = 0; i < N; i++)
            a[i] += 1;
#pragma acc data copy(a)
        {
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                a[i] += 100;
            b[step] = a[0];
        }
#pragma acc parallel loop async
        for (int i = 0; i < N; i++)
            a[i] += 2;
#pragma acc wait
#pragma acc parallel loop firstprivate(a)
        for (int i = 0; i < N; i++)
            b[i] += a[i];
        if (step == 1)
            printf("present: %d\n", acc_is_present(b, sizeof b));
    }
}

static int with_local(int seed) {
    int work[N] = {seed};
#pragma acc parallel loop
    for (int i = 1; i < N; i++)
        work[i] += i * seed;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] += work[i];
    return seed % 2;
}

static void lifetimes(void) {
    int *heap = NULL;
    for (int step = 0; step < 6; step++) {
        int count = with_local(step);
        if (step % 2 == 0) {
            free(heap);
            heap = calloc(N, sizeof *heap);
        }
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] += heap[i] += count + i;
    }
    free(heap);
}

static void recurse(int depth) {
    for (int step = 0; step < 2; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += depth;
        if (depth > 0)
            recurse(depth - 1);
    }
}

static jmp_buf escape;

static void leave(int way) {
    for (int step = 0; a[3] % 50 != 49; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += 1;
        if (step == 2 && way == 0)
            return;
        if (step == 2 && way == 1)
            goto done;
        if (step == 2 && way == 2)
            longjmp(escape, 1);
        if (step == 2 && way == 3)
            exit(0);
    }
done:
    a[0]++;
}

static void show_both(void) {
    show("a", a, N);
    show("b", b, N);
}

int main(void) {
    for (int i = 0; i < N; i++)
        a[i] = grid[0][i] = grid[i][N - 1] = i, b[i] = 3 * i;
    stencil();
    show("grid", &grid[0][0], N * N);
    other_file();
    every_time();
    swapped_pointers();
    stored_after_call();
    show_both();
    discarded_stores();
    aliases_and_sections();
    guarded(a, b, N);
    show_both();
    by_rows();
    inner_data();
    for (int i = 0; i < N; i++)
        b[i] = i;
    observers();
    show_both();
    lifetimes();
    recurse(2);
    leave(0);
    leave(1);
    leave(4);
    if (setjmp(escape) == 0) {
        a[3] = 0;
        leave(2);
    }
    show_both();
    atexit(show_both);
    leave(3);
    return 1;
}
