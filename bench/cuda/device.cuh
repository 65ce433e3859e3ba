// What the CUDA versions share for memory and errors.
#pragma once

#include "problems.h"

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

inline void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

inline void wait_for_device() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

// The kernels have no code for partial tiles, so a size that would need it is refused.
inline int whole_tiles(int extent, int tile) {
    if (extent % tile != 0) {
        fprintf(stderr, "the size %d is not a multiple of the tile, %d\n", extent, tile);
        exit(EXIT_FAILURE);
    }
    return extent / tile;
}

inline int covering_tiles(int extent, int tile) {
    return (extent + tile - 1) / tile;
}

template <typename Element> class DeviceArray {
  public:
    explicit DeviceArray(size_t count) : bytes(count * sizeof(Element)) {
        check(cudaMalloc(&data, bytes));
        check(cudaMemset(data, 0, bytes));
    }
    DeviceArray(const Element *host, size_t count) : DeviceArray(count) {
        check(cudaMemcpy(data, host, bytes, cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() {
        check(cudaFree(data));
    }
    void download(Element *host) const {
        check(cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost));
    }
    // The elements two at a time, for 16-byte loads and stores.
    double2 *pairs() const {
        return reinterpret_cast<double2 *>(data);
    }

    Element *data = nullptr;

  private:
    size_t bytes;
};
