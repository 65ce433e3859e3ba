// Regions with no data clauses reach heap memory through any chain of pointers.
// flags: -gpu=managed
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node {
    struct Node *next;
    double *values;
    int count;
} Node;

typedef struct {
    int n;
    Node **lists;
    union {
        void *anything;
        long number;
    } extra;
} Table;

static double **make_rows(int n, int m) {
    double **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++)
        rows[i] = calloc(m, sizeof **rows);
    return rows;
}

static void row_pointers(void) {
    const int n = 40, m = 700;
    double **a = make_rows(n, m), **b = make_rows(n, m);
    for (int step = 0; step < 3; step++) {
        a[step][step] += 100;
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                b[i][j] = a[i][j] + i;
        double **swap = a;
        a = b;
        b = swap;
        free(b[7]);
        b[7] = malloc(m * sizeof **b);
    }
    printf("rows %g %g %g\n", a[0][0], a[2][2], a[39][699]);
}

static Node *push(Node *next, int count) {
    Node *node = malloc(sizeof *node);
    *node = (Node){next, malloc(count * sizeof(double)), count};
    for (int i = 0; i < count; i++)
        node->values[i] = i;
    return node;
}

#pragma acc routine seq
__attribute__((noinline)) static double total(const Node *node) {
    if (node == NULL)
        return 0;
    double sum = total(node->next);
    for (int i = 0; i < node->count; i++)
        sum += node->values[i];
    return sum;
}

static double sum_table(const Table *table) {
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < table->n; i++)
        sum += total(table->lists[i]) * *(const double *)table->extra.anything;
    return sum;
}

static void lists(void) {
    Table table = {50, calloc(50, sizeof(Node *)), {malloc(sizeof(double))}};
    *(double *)table.extra.anything = 1;
    for (int i = 0; i < 500; i++)
        table.lists[i % 50] = push(table.lists[i % 50], 1 + i % 7);
    printf("lists %g", sum_table(&table));
    table.lists[3]->next->next = push(table.lists[3]->next->next, 30000);
    printf(" %.0f", sum_table(&table));

    // The device turns each list round, and the host follows the new links.
#pragma acc parallel loop
    for (int i = 0; i < table.n; i++) {
        Node *previous = NULL;
        for (Node *node = table.lists[i], *next; node != NULL; previous = node, node = next) {
            next = node->next;
            node->next = previous;
            node->values[0] += 1;
        }
        table.lists[i] = previous;
    }
    printf(" %d %g %.0f\n", table.lists[5]->count, total(table.lists[5]), sum_table(&table));
}

static void pointers_made_on_the_device(void) {
    const int n = 100;
    int *cells = calloc(n * n, sizeof *cells), **rows = malloc(n * sizeof *rows);
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        rows[i] = cells + (n - 1 - i) * n;
    cells[5] = 7;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        rows[i][5] += i;
    int **last = malloc(sizeof *last), *old = NULL;
    *last = cells;
#pragma acc serial copyout(rows[0:n])
    {
#pragma acc atomic capture
        {
            old = *last;
            *last = rows[1];
        }
        old[0] = 3;
    }
    printf("made %d %d %d %d\n", rows[99] == cells, cells[5], *last == rows[1], cells[0]);
}

static void odd_pointers(void) {
    const int n = 8;
    double **from_one = malloc(n * sizeof *from_one);
    for (int i = 0; i < n; i++)
        from_one[i] = (double *)calloc(i % 2 ? 5000 : 40000, sizeof(double)) - 1;
    from_one--;
    double *far = (double *)calloc(100, sizeof(double)) - 1000000;
    int *order = aligned_alloc(4096, 4096);
    char *text = strdup("abcdefgh");
    for (int i = 0; i < n; i++)
        order[i] = n - i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        from_one[order[i]][1] = text[i];
        far[1000000 + i] = i;
    }
    printf("odd %g %g %g\n", from_one[1][1], from_one[8][1], far[1000007]);
}

int main(void) {
    row_pointers();
    lists();
    pointers_made_on_the_device();
    odd_pointers();
}
