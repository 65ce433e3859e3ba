/* What managed and pinned memory need of a CUDA device: a range of addresses that gets plain device
 * memory piece by piece, page-locking, and a kernel that copies scattered pages. */
#include "device/cuda_state.h"

enum { PAGE_THREADS = 256 };

/* Each block copies one page, 16 bytes a thread. The parameter is a PageCopy. */
static const char page_kernel[] = ".version 6.0\n"
                                  ".target sm_50\n"
                                  ".address_size 64\n"
                                  ".visible .entry copy_pages(.param .align 8 .b8 copy[32]) {\n"
                                  "  .reg .pred %sends;\n"
                                  "  .reg .b32 %block, %thread;\n"
                                  "  .reg .b64 %list, %buffer, %flag, %page, %from, %to, %a, %b;\n"
                                  "  ld.param.u64 %list, [copy];\n"
                                  "  ld.param.u64 %buffer, [copy+16];\n"
                                  "  ld.param.u64 %flag, [copy+24];\n"
                                  "  mov.u32 %block, %ctaid.x;\n"
                                  "  mov.u32 %thread, %tid.x;\n"
                                  "  mad.wide.u32 %list, %block, 8, %list;\n"
                                  "  ld.u64 %page, [%list];\n"
                                  "  mad.wide.u32 %page, %thread, 16, %page;\n"
                                  "  mad.wide.u32 %buffer, %block, 4096, %buffer;\n"
                                  "  mad.wide.u32 %buffer, %thread, 16, %buffer;\n"
                                  "  setp.ne.u64 %sends, %flag, 0;\n"
                                  "  selp.b64 %from, %buffer, %page, %sends;\n"
                                  "  selp.b64 %to, %page, %buffer, %sends;\n"
                                  "  ld.v2.u64 {%a, %b}, [%from];\n"
                                  "  st.v2.u64 [%to], {%a, %b};\n"
                                  "  ret;\n"
                                  "}\n";

_Static_assert(sizeof(PageCopy) == 32, "the kernel reads a PageCopy");

Address cuda_reserve_range(Device *device, size_t size) {
    Address address = 0;
    cuda_enter(device);
    cuda_check(device, gangway_cuda.reserve_range(&address, size, RANGE_UNIT, 0, 0),
               "reserving addresses for managed memory");
    return address;
}

/* The memory lasts until it is unmapped, so its handle is given up at once. */
bool cuda_map_range(Device *device, Address address, size_t size) {
    cuda_enter(device);
    const CudaLocation location = {CUDA_LOCATION_DEVICE, device->number};
    const CudaAllocation kind = {.type = CUDA_ALLOCATION_PINNED, .location = location};
    const CudaAccess access = {location, CUDA_ACCESS_READ_WRITE};
    uint64_t handle = 0;
    CudaResult result = gangway_cuda.create_memory(&handle, size, &kind, 0);
    if (result == CUDA_OUT_OF_MEMORY)
        return false;
    cuda_check(device, result, "allocating memory");
    result = gangway_cuda.map_memory(address, size, 0, handle, 0);
    cuda_check(device, gangway_cuda.release_memory(handle), "mapping memory");
    if (result == CUDA_SUCCESS) {
        result = gangway_cuda.set_access(address, size, &access, 1);
        if (result != CUDA_SUCCESS)
            cuda_unmap_range(device, address, size);
    }
    if (result == CUDA_OUT_OF_MEMORY)
        return false;
    cuda_check(device, result, "mapping memory");
    return true;
}

void cuda_unmap_range(Device *device, Address address, size_t size) {
    cuda_enter(device);
    cuda_check(device, gangway_cuda.unmap_memory(address, size), "freeing memory");
}

void cuda_copy_pages(Device *device, Stream *stream, const PageCopy *copy) {
    Card *card = cuda_enter(device);
    if (!card->page_kernel) {
        CudaModule *module = NULL;
        cuda_check(device, gangway_cuda.load_module(&module, page_kernel), "loading a kernel");
        cuda_check(device, gangway_cuda.get_function(&card->page_kernel, module, "copy_pages"),
                   "loading a kernel");
    }
    void *parameters[] = {(void *)copy};
    cuda_check(device,
               gangway_cuda.launch(card->page_kernel, (unsigned)copy->count, 1, 1, PAGE_THREADS, 1,
                                   1, 0, stream, parameters, NULL),
               "copying data");
}

bool cuda_pin(Device *device, Address host, size_t size) {
    cuda_enter(device);
    return gangway_cuda.pin(pointer_to(host), size, CUDA_HOST_PORTABLE) == CUDA_SUCCESS;
}

void cuda_unpin(Device *device, Address host) {
    cuda_enter(device);
    (void)gangway_cuda.unpin(pointer_to(host));
}
