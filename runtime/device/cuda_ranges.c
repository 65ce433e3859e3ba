/* What managed and pinned memory need of a CUDA device: a range of addresses that gets plain device
 * memory piece by piece, page-locking, and kernels that copy and compare pages. */
#include "device/cuda_state.h"

enum { PAGE_THREADS = 256 };

/* A block takes one page, 16 bytes a thread. The parameters are a PageCopy and a PageComparison. */
static const char page_kernels[] =
    ".version 6.0\n"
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
    "}\n"
    ".visible .entry compare_pages(.param .align 8 .b8 pages[32]) {\n"
    "  .reg .pred %differs, %leads;\n"
    "  .reg .b32 %block, %thread, %answer;\n"
    "  .reg .b64 %first, %second, %answers, %offset, %a, %b, %c, %d;\n"
    "  ld.param.u64 %first, [pages];\n"
    "  ld.param.u64 %second, [pages+8];\n"
    "  ld.param.u64 %answers, [pages+24];\n"
    "  mov.u32 %block, %ctaid.x;\n"
    "  mov.u32 %thread, %tid.x;\n"
    "  mul.wide.u32 %offset, %block, 4096;\n"
    "  mad.wide.u32 %offset, %thread, 16, %offset;\n"
    "  add.u64 %first, %first, %offset;\n"
    "  add.u64 %second, %second, %offset;\n"
    "  ld.v2.u64 {%a, %b}, [%first];\n"
    "  ld.v2.u64 {%c, %d}, [%second];\n"
    "  setp.ne.u64 %differs, %a, %c;\n"
    "  setp.ne.or.u64 %differs, %b, %d, %differs;\n"
    "  bar.red.or.pred %differs, 0, %differs;\n"
    "  selp.b32 %answer, 1, 0, %differs;\n"
    "  mad.wide.u32 %answers, %block, 1, %answers;\n"
    "  setp.eq.u32 %leads, %thread, 0;\n"
    "  @%leads st.u8 [%answers], %answer;\n"
    "  ret;\n"
    "}\n";

_Static_assert(sizeof(PageCopy) == 32 && sizeof(PageComparison) == 32, "as the kernels read them");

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

/* The driver compiles them, which takes a while and may be turned off. So it is tried once. */
static CudaResult load_page_kernels(Card *card) {
    if (card->has_tried_page_kernels)
        return card->page_kernels_result;
    CudaModule *module = NULL;
    CudaResult result = gangway_cuda.load_module(&module, page_kernels);
    if (result == CUDA_SUCCESS)
        result = gangway_cuda.get_function(&card->copying_kernel, module, "copy_pages");
    if (result == CUDA_SUCCESS)
        result = gangway_cuda.get_function(&card->comparing_kernel, module, "compare_pages");
    card->has_tried_page_kernels = true;
    return card->page_kernels_result = result;
}

static CudaResult launch_on_pages(CudaFunction *kernel, Stream *stream, uint64_t count,
                                  const void *parameter) {
    void *parameters[] = {(void *)parameter};
    return gangway_cuda.launch(kernel, (unsigned)count, 1, 1, PAGE_THREADS, 1, 1, 0, stream,
                               parameters, NULL);
}

void cuda_copy_pages(Device *device, Stream *stream, const PageCopy *copy) {
    Card *card = cuda_enter(device);
    cuda_check(device, load_page_kernels(card), "loading a kernel");
    cuda_check(device, launch_on_pages(card->copying_kernel, stream, copy->count, copy),
               "copying data");
}

void cuda_compare_pages(Device *device, Stream *stream, const PageComparison *comparison) {
    Card *card = cuda_enter(device);
    if (load_page_kernels(card) != CUDA_SUCCESS)
        return;
    cuda_check(device,
               launch_on_pages(card->comparing_kernel, stream, comparison->count, comparison),
               "comparing data");
}

bool cuda_pin(Device *device, Address host, size_t size) {
    cuda_enter(device);
    return gangway_cuda.pin(pointer_to(host), size, CUDA_HOST_PORTABLE) == CUDA_SUCCESS;
}

void cuda_unpin(Device *device, Address host) {
    cuda_enter(device);
    (void)gangway_cuda.unpin(pointer_to(host));
}
