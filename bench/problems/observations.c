// Set-up and check of the search for close observations. A sample is compared with brute force by
// another formula, the haversine; all the other lists must at least hold what they say.
#include "problems.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_STRIDE = 97 };

// A list has 395 entries on average, and its length deviates by 20.
static const Closeness cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {10000, 5000, .capacity = 1000, .passes = 1, .radius = 0.4},
    [SIZE_FULL] = {10000, 100000, .capacity = 1000, .passes = 15, .radius = 0.4},
};

static const double rounding = 1e-9;

static Place *scatter(int count, uint64_t seed) {
    Place *places = allocate((size_t)count, sizeof *places);
    for (int i = 0; i < count; i++) {
        const uint64_t index = (seed << 32U) + 2 * (uint64_t)i;
        places[i] =
            (Place){2.0 * acos(-1.0) * scattered(index), asin(2.0 * scattered(index + 1) - 1.0)};
    }
    return places;
}

static double distance_between(Place a, Place b) {
    const double north = sin((a.latitude - b.latitude) / 2.0);
    const double east = sin((a.longitude - b.longitude) / 2.0);
    return 2.0 * asin(sqrt(north * north + cos(a.latitude) * cos(b.latitude) * east * east));
}

static bool is_plausible(const Closeness *search, int n) {
    const double *distances = search->distances + (size_t)n * (size_t)search->capacity;
    bool right = search->found[n] > 0 && search->found[n] <= search->capacity;
    for (int hit = 0; right && hit < search->found[n]; hit++)
        right = distances[hit] > 0.0 && distances[hit] <= search->radius;
    return right;
}

static bool matches_brute_force(const Closeness *search, int n) {
    const size_t row = (size_t)n * (size_t)search->capacity;
    for (int other = 0; other < search->location_count; other++) {
        const double exact = distance_between(search->observations[n], search->locations[other]);
        int listed = 0;
        for (int hit = 0; exact < search->radius + rounding && hit < search->found[n]; hit++)
            listed += search->numbers[row + hit] == other + 1 &&
                      fabs(search->distances[row + hit] - exact) < rounding;
        if (exact < search->radius - rounding && listed != 1)
            return false;
    }
    for (int hit = 0; hit < search->found[n]; hit++) {
        const int other = search->numbers[row + hit] - 1;
        if (other < 0 || other >= search->location_count ||
            distance_between(search->observations[n], search->locations[other]) >
                search->radius + rounding)
            return false;
    }
    return true;
}

static bool check(const Closeness *search) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int n = 0; n < search->observation_count; n++)
        wrong +=
            !is_plausible(search, n) || (n % SAMPLE_STRIDE == 0 && !matches_brute_force(search, n));
    return expect_near("the number of wrong lists", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Closeness search = cases[size];
    const size_t entries = (size_t)search.observation_count * (size_t)search.capacity;
    Place *locations = scatter(search.location_count, 1);
    Place *observations = scatter(search.observation_count, 2);
    search.locations = locations;
    search.observations = observations;
    search.found = allocate((size_t)search.observation_count, sizeof *search.found);
    search.numbers = allocate(entries, sizeof *search.numbers);
    search.distances = allocate(entries, sizeof *search.distances);
    observations_solve(&search, watch);
    const bool right = check(&search);
    free(locations);
    free(observations);
    free(search.found);
    free(search.numbers);
    free(search.distances);
    return right;
}
