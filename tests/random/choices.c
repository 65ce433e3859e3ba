/* Random choices, all from the program's seed. */
#include "generator.h"

Generator generator;

int below(int count) {
    return g_rand_int_range(generator.random, 0, count);
}

int between(int low, int high) {
    return low + below(high - low + 1);
}

bool chance(int percent) {
    return below(100) < percent;
}

int weighted(const int *weights, size_t count) {
    int total = 0;
    for (size_t index = 0; index < count; index++)
        total += weights[index];
    int rest = below(total);
    size_t choice = 0;
    while (choice + 1 < count && rest >= weights[choice])
        rest -= weights[choice++];
    return (int)choice;
}

Type any_type(void) {
    return chance(80) ? generator.usual_type : (Type)below(TYPE_COUNT);
}
