// flags: -lm
// remark: The lanes share the loop at line 52, and append to its lists in order
// remark: The lanes share the nest at lines 64 to 70
// remark: The lanes share the nest at lines 90 to 93
// remark: The lanes share the loop at line 105
// remark: The lanes share the loop at line 128
// remark: The lanes share the loop at line 151
// remark: The lanes share the loop at line 173
// Searches whose lanes append in order, and some that look alike but must stay with one thread. Each
// is compared with the same code on the host.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 10, ROOM = 700, BOXES = 90, ITEMS = 1200 };
static const int lengths[N] = {0, 1, 31, 32, 33, 63, 64, 65, 100, 200};

typedef struct {
    int number;
    float weights[2];
} Entry;

static int *start, *length, *key, *list, *other, *found;
static double *angle, *value;
static Entry *entries;

static void clear(void) {
    memset(list, 0, N * ROOM * sizeof *list);
    memset(other, 0, N * ROOM * sizeof *other);
    memset(value, 0, N * ROOM * sizeof *value);
    memset(entries, 0, N * ROOM * sizeof *entries);
    memset(found, 0, N * sizeof *found);
}

static unsigned digest(void) {
    unsigned sum = 0;
    for (int i = 0; i < N * ROOM; i++)
        sum = sum * 31 + list[i] + 3 * other[i] + (int)(1000 * value[i]) + 5 * entries[i].number +
              (int)(7 * entries[i].weights[0] + 11 * entries[i].weights[1]) + found[i % N];
    return sum;
}

#define DATA                                                                                       \
    copyin(start[:BOXES + 1], length[:N], key[:ITEMS], angle[:ITEMS])                              \
    copy(list[:N * ROOM], other[:N * ROOM], value[:N * ROOM], entries[:N * ROOM], found[:N])

static void prefix(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int j = 0; j < length[i]; j++)
            if (key[j] >= 0)
                list[i * ROOM + n++] = j;
        found[i] = n;
    }
}

static void boxes(int on) {
    int total = 0;
#pragma acc parallel loop DATA reduction(+:total) if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int row = 0; row < 3; row++) {
            if (row == i % 4)
                continue;
            for (int box = row; box < row + length[i] % 70; box++) {
                const double scale = box + 0.5;
                if (box % 11 != 3)
                    for (int j = start[box]; j < start[box + 1]; j++) {
                        const double x = sin(angle[i]) * sin(angle[j]) + cos(angle[i]) * cos(angle[j]);
                        if (x > 0.75) {
                            list[i * ROOM + n] = key[j] + row;
                            value[i * ROOM + n] = scale;
                            n = n + 1;
                        }
                    }
            }
        }
        found[i] = n;
        total += n;
    }
    found[0] += total;
}

static void cells(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        found[i] = 0;
        for (int y = i - 1; y <= i + 1; y++)
            for (int x = 4; x >= -4; x -= 2) {
                const int box = (7 * y + x + BOXES) % BOXES;
                for (long j = start[box + 1] - 1; j >= start[box]; j--)
                    if (key[j] % 3 != 0)
                        list[i * ROOM + found[i]++] = j - x;
            }
    }
}

static void two_lists(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int even = 0;
        size_t odd = 0;
        for (unsigned j = 0; j < length[i]; j++) {
            int k = key[j];
            if (k % 7 == 0)
                continue;
            if (k % 2 == 0) {
                if (k % 3 != 0)
                    list[i * ROOM + ++even] = k;
            } else {
                other[i * ROOM + odd++] = k;
                other[i * ROOM + odd++] = j;
            }
            k = k / 2;
            if (k % 5 == 0)
                list[i * ROOM + ++even] = -k;
        }
        found[i] = 1000 * even + odd;
    }
}

static void bounded(int on, int room) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0, all = 0;
        for (int j = 0; j < length[i]; j++) {
            if (key[j] % 4 != 0 && n < room)
                list[i * ROOM + n++] = key[j];
            if (key[j] % 3 != 0) {
                if (all < room)
                    other[i * ROOM + all] = j;
                all++;
            }
        }
        found[i] = 1000 * n + all;
        for (int j = n; j < 2 * room; j++)
            list[i * ROOM + j] = -1;
    }
}

static void full_at_5(int on) { bounded(on, 5); }
static void full_at_32(int on) { bounded(on, 32); }

static void records(int on) {
    int pitch = N;
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int j = i; j < 150; j += 3) {
            float pair[2] = {key[j], j};
            if (key[j] % 2 == 0) {
                Entry *entry = &entries[n * pitch + i];
                entry->number = j;
                for (int k = 0; k < 2; k++)
                    entry->weights[k] = pair[k];
                n++;
            }
        }
        for (int j = 0; j < length[i]; j++)
            if (key[j] % 2 != 0)
                entries[n++ * pitch + i].number = -j;
        found[i] = n;
    }
}

static void early_exit(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int box = 0; box < BOXES; box++) {
            for (int j = 0; j < 40; j++)
                if (key[box + j] % 3 == 0)
                    list[i * ROOM + n++] = j;
            if (n > length[i])
                break;
        }
        found[i] = n;
    }
}

// The rest would go wrong on the lanes.

static void stops(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int j = 0; j < 100; j++) {
            if (key[j] % 3 == 0)
                list[i * ROOM + n++] = j;
            if (n == i)
                break;
        }
    }
}

static void feeds_itself(int on, const int *source) {
#pragma acc parallel loop DATA present(source[:N * ROOM]) if(on)
    for (int i = 0; i < N; i++) {
        int n = 1;
        for (int j = 0; j < 100; j++)
            if (source[i * ROOM + j] % 9 != 8)
                list[i * ROOM + n++] = source[i * ROOM + j] + 1;
    }
}

static void aliased(int on) {
#pragma acc data copy(list[:N * ROOM]) if(on)
    feeds_itself(on, list);
}

static void overwrites(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int j = 0; j < 100; j++)
            if (key[j] % 3 != 0) {
                list[i * ROOM + n] = j;
                list[i * ROOM + n + 1] = -1;
                n++;
            }
    }
}

static void stores_always(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0;
        for (int j = 0; j < 100; j++) {
            list[i * ROOM + n] = j;
            if (key[j] % 3 == 0)
                n++;
        }
    }
}

static void remembers(int on) {
#pragma acc parallel loop DATA if(on)
    for (int i = 0; i < N; i++) {
        int n = 0, best = 0;
        for (int j = 0; j < 100; j++)
            if (key[i + j] > best) {
                best = key[i + j];
                list[i * ROOM + n++] = j;
            }
    }
}

static void check(const char *name, void (*search)(int)) {
    clear();
    const unsigned empty = digest();
    search(0);
    const unsigned expected = digest();
    clear();
    search(1);
    printf("%s: %s\n", name, digest() == expected && expected != empty ? "right" : "wrong");
}

#define CHECK(search) check(#search, search)

int main(void) {
    start = calloc(BOXES + 1, sizeof *start);
    length = calloc(N, sizeof *length);
    key = calloc(ITEMS, sizeof *key);
    angle = calloc(ITEMS, sizeof *angle);
    list = calloc(N * ROOM, sizeof *list);
    other = calloc(N * ROOM, sizeof *other);
    value = calloc(N * ROOM, sizeof *value);
    entries = calloc(N * ROOM, sizeof *entries);
    found = calloc(N, sizeof *found);
    memcpy(length, lengths, sizeof lengths);
    for (int box = 0; box < BOXES; box++)
        start[box + 1] = start[box] + (box % 9 == 5 ? lengths[box / 9] : box * box % 3);
    for (int j = 0; j < ITEMS; j++) {
        key[j] = j * 7919 % 1009;
        angle[j] = key[j] % 63 * 0.1;
    }
    CHECK(prefix);
    CHECK(boxes);
    CHECK(cells);
    CHECK(two_lists);
    CHECK(full_at_5);
    CHECK(full_at_32);
    CHECK(records);
    CHECK(early_exit);
    CHECK(stops);
    CHECK(aliased);
    CHECK(overwrites);
    CHECK(stores_always);
    CHECK(remembers);
}
