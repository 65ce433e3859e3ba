// Close observations in CUDA, with the same boxes, distances and order of results. A warp takes one
// observation. It gathers candidates across the rows of boxes, so that every lane has
// a distance to work out, then appends the close ones to the list with coalesced stores.
#include "device.cuh"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

constexpr double pi = 3.14159265358979323846;
constexpr int columns = 141, rows = 72;
constexpr int lanes = 32, warps = 4;
constexpr unsigned all_lanes = ~0U;

// The boxes of a row follow one another, so a row's candidates are at most two stretches.
struct Boxes {
    const int *start;  // One for each box, and one more.
    const int *reach;  // [row][other row]
    const int *number; // These two are sorted by box.
    const double2 *places;
};

static __host__ __device__ int column_of(double longitude) {
    return min(columns - 1, static_cast<int>(longitude * (columns / (2 * pi))));
}

static __host__ __device__ int row_of(double latitude) {
    return min(rows - 1, static_cast<int>((latitude + pi / 2) * (rows / pi)));
}

// One observation's list, as its warp builds it.
struct List {
    double longitude, sine, cosine, radius;
    int *numbers;
    double *distances;
    int hits;

    // A lane with no candidate gives -1.
    __device__ void consider(const Boxes &boxes, int slot) {
        double distance = 2 * pi;
        if (slot >= 0) {
            const double2 other = boxes.places[slot];
            double other_sine, other_cosine;
            sincos(other.y, &other_sine, &other_cosine);
            const double product =
                sine * other_sine + cosine * other_cosine * cos(longitude - other.x);
            distance = acos(fmax(-1.0, fmin(1.0, product)));
        }
        const bool is_close = distance <= radius;
        const unsigned close = __ballot_sync(all_lanes, is_close);
        if (is_close) {
            const int hit = hits + __popc(close & ((1U << threadIdx.x) - 1));
            numbers[hit] = boxes.number[slot];
            distances[hit] = distance;
        }
        hits += __popc(close);
    }
};

// Candidates wait, one to a lane, until there is a warp's worth.
struct Batch {
    int slot = -1, size = 0;

    __device__ void add(int first, int end, const Boxes &boxes, List &list) {
        const int lane = threadIdx.x;
        while (first < end) {
            const int taken = min(end - first, lanes - size);
            if (lane >= size && lane < size + taken)
                slot = first + lane - size;
            first += taken;
            size += taken;
            if (size == lanes) {
                list.consider(boxes, slot);
                *this = Batch();
            }
        }
    }
};

static __global__ void __launch_bounds__(lanes *warps) search_all(Closeness search, Boxes boxes) {
    const int n = blockIdx.x * warps + threadIdx.y;
    const Place own = search.observations[n];
    const int own_column = column_of(own.longitude), own_row = row_of(own.latitude);
    const int band = static_cast<int>(search.radius * (rows / pi)) + 1;
    List list = {own.longitude,
                 0.0,
                 0.0,
                 search.radius,
                 search.numbers + n * search.capacity,
                 search.distances + n * search.capacity,
                 0};
    sincos(own.latitude, &list.sine, &list.cosine);
    Batch batch;
    for (int row = max(0, own_row - band); row <= min(rows - 1, own_row + band); row++) {
        const int *start = boxes.start + row * columns;
        const int reach = boxes.reach[own_row * rows + row];
        int west = own_column - reach + (own_column < reach ? columns : 0);
        for (int left = 2 * reach + 1; left > 0; west = 0) {
            const int east = min(west + left, columns);
            batch.add(start[west], start[east], boxes, list);
            left -= east - west;
        }
    }
    list.consider(boxes, batch.slot);
    if (threadIdx.x == 0)
        search.found[n] = list.hits;
}

// ---- Sorting into boxes, as examples/observations does ----

static double smallest_cosine(int row) {
    return sin(std::min(row, rows - 1 - row) * pi / rows);
}

static std::vector<int> find_reaches(double radius) {
    std::vector<int> reaches;
    for (int row = 0; row < rows; row++) {
        for (int other = 0; other < rows; other++) {
            const double gap = std::max(abs(row - other) - 1, 0) * pi / rows;
            const double room = pow(sin(radius / 2), 2) - pow(sin(gap / 2), 2);
            const double cosines = smallest_cosine(row) * smallest_cosine(other);
            int reach = room < 0 ? -1 : (columns - 1) / 2;
            if (room >= 0 && room < cosines)
                reach = std::min(reach,
                                 1 + static_cast<int>(asin(sqrt(room / cosines)) * columns / pi));
            reaches.push_back(reach);
        }
    }
    return reaches;
}

struct SortedLocations {
    std::vector<int> start, number;
    std::vector<double2> places;

    SortedLocations(const Place *locations, int count)
        : start(rows * columns + 1), number(count), places(count) {
        const auto box = [&](int n) {
            return row_of(locations[n].latitude) * columns + column_of(locations[n].longitude);
        };
        for (int n = 0; n < count; n++)
            start[box(n)]++;
        std::partial_sum(start.begin(), start.end(), start.begin());
        for (int n = count - 1; n >= 0; n--) {
            const int slot = --start[box(n)];
            number[slot] = n + 1;
            places[slot] = {locations[n].longitude, locations[n].latitude};
        }
    }
};

void observations_solve(const Closeness *search, Stopwatch *watch) {
    const int count = search->observation_count, blocks = whole_tiles(count, warps);
    const SortedLocations sorted(search->locations, search->location_count);
    const DeviceArray<int> start(sorted.start.data(), sorted.start.size());
    const DeviceArray<int> reach(find_reaches(search->radius).data(), rows * rows);
    const DeviceArray<int> number(sorted.number.data(), sorted.number.size());
    const DeviceArray<double2> places(sorted.places.data(), sorted.places.size());
    const DeviceArray<Place> observations(search->observations, count);
    const DeviceArray<int> found(count), numbers(count * search->capacity);
    const DeviceArray<double> distances(count * search->capacity);
    const Boxes boxes = {start.data, reach.data, number.data, places.data};
    Closeness resident = *search;
    resident.observations = observations.data;
    resident.found = found.data;
    resident.numbers = numbers.data;
    resident.distances = distances.data;
    const dim3 block(lanes, warps);
    while (next_repetition(watch)) {
        for (int pass = 0; pass < search->passes; pass++)
            search_all<<<blocks, block>>>(resident, boxes);
        wait_for_device();
    }
    found.download(search->found);
    numbers.download(search->numbers);
    distances.download(search->distances);
}
