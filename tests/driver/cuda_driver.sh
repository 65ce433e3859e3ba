#!/usr/bin/env bash
# The runtime's view of the CUDA driver agrees with the toolkit's header, and the driver's failures
# and a fork get messages that name the cause. Graphs keep the launches in order.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

runtime=$TESTS/../runtime
cat >forking.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static void work(void) {
#pragma acc parallel num_gangs(2, 70000) async
    ;
}
int main(int count, char **arguments) {
    int status = 0;
    work();
    if (count > 1 && fork() == 0) {
        alarm(20);
        work();
        exit(0);
    }
    wait(&status);
    printf("status %d\n", status);
}
END
acc forking.c
ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=2 says 'status 0' ./a.out forks
has 'run on one thread' said
ACC_DEVICE_TYPE=emulate NV_ACC_NOTIFY=1 says 'grid=2x65535' ./a.out
has_nvrtc || exit 0

grep -oE 'ENTRY\(\w+, cu\w+' "$runtime/device/cuda_driver.h" | while read -r _ name; do
    echo "int outcome(const char *); __attribute__((weak)) int $name() { return outcome(\"$name\"); }"
done >entries.c
gcc -shared -fPIC failing_cuda.c entries.c -o libcuda.so.1
gwc -acc=gpu,multicore -gpu=cc90 forking.c
with() {
    LD_LIBRARY_PATH=$PWD FAILING=$1 RESULT=$2 ./a.out "${@:3}"
}
says 'warning: the NVIDIA driver did not start' with cuInit 803
prints 'status 0' with cuInit 100 2>messages
[[ ! -s messages ]] || fail "a machine with no card got: $(cat messages)"
refuses 'older than the NVRTC' with cuModuleLoadData 222
has forking.c:6: said
says 'before the fork' with nothing 0 forks
prints 'status 0' with cuStreamSynchronize 709

gcc -shared -fPIC failing_cuda.c tracing_cuda.c entries.c -o libcuda.so.1
gwc -acc=gpu -gpu=cc90 "$TESTS/programs/waits/repeats.c"
NV_ACC_SYNCHRONOUS=1 with nothing 0 2>messages | grep launches >one_by_one
has 'graphs ran none' <(tail -n 1 messages)
with nothing 0 2>messages | grep launches >in_graphs
has 'graphs ran most' <(tail -n 1 messages)
has '3802 launches' in_graphs
cmp one_by_one in_graphs
cat >own_stream.c <<END
#include <openacc.h>
#define main repeat
#include "$TESTS/programs/waits/repeats.c"
#undef main
int main(void) {
    acc_set_cuda_stream(acc_async_sync, a);
    repeat();
    acc_set_cuda_stream(acc_async_sync, (void *)1);
#pragma acc data copyout(a)
    ;
}
END
gwc -acc=gpu -gpu=cc90 own_stream.c
with nothing 0 2>messages >on_own_stream
has '3802 launches' on_own_stream
has 'graphs ran none' <(tail -n 1 messages)

header=${CUDA_HOME:-/usr/local/cuda}/include/cuda.h
[[ -e $header ]] || exit 0
{
    echo "#include \"$header\""
    echo '#define CUDA_SUCCESS OUR_SUCCESS'
    echo '#include "device/cuda_driver.h"'
    echo '#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours);'
    sed -n '/CUDA_SUCCESS = 0/,/CudaResult;/s/^ *CUDA_\(\w*\) = [1-9].*/SAME(CUDA_\1, CUDA_ERROR_\1)/p' \
        "$runtime/device/cuda_driver.h"
    cat <<'END'
SAME(CUDA_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
SAME(CUDA_MEMORY_CLOCK_RATE, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)
SAME(CUDA_MEMORY_BUS_WIDTH, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)
SAME(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
SAME(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
SAME(CUDA_SHARED_MEMORY, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)
SAME(sizeof(CudaKernelNode), sizeof(CUDA_KERNEL_NODE_PARAMS_v1))
SAME(offsetof(CudaKernelNode, parameters), offsetof(CUDA_KERNEL_NODE_PARAMS_v1, kernelParams))
SAME(CUDA_POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
SAME(CUDA_POINTER_BUFFER_ID, CU_POINTER_ATTRIBUTE_BUFFER_ID)
SAME(CUDA_POINTER_RANGE_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
SAME(CUDA_POINTER_RANGE_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE)
SAME(CUDA_MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE)
SAME(CUDA_MEMORY_UNIFIED, CU_MEMORYTYPE_UNIFIED)
SAME(CUDA_LIMIT_STACK, CU_LIMIT_STACK_SIZE)
SAME(CUDA_LIMIT_PRINTF, CU_LIMIT_PRINTF_FIFO_SIZE)
SAME(CUDA_LIMIT_HEAP, CU_LIMIT_MALLOC_HEAP_SIZE)
SAME(CUDA_HOST_PORTABLE, CU_MEMHOSTALLOC_PORTABLE)
SAME(CUDA_HOST_PORTABLE, CU_MEMHOSTREGISTER_PORTABLE)
SAME(CUDA_HOST_DEVICE_MAP, CU_MEMHOSTALLOC_DEVICEMAP)
SAME(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING)
SAME(CUDA_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING)
SAME(CUDA_ALLOCATION_PINNED, CU_MEM_ALLOCATION_TYPE_PINNED)
SAME(CUDA_LOCATION_DEVICE, CU_MEM_LOCATION_TYPE_DEVICE)
SAME(CUDA_ACCESS_READ_WRITE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
SAME(sizeof(CudaRowCopy), sizeof(CUDA_MEMCPY2D))
SAME(offsetof(CudaRowCopy, destination.address), offsetof(CUDA_MEMCPY2D, dstDevice))
SAME(offsetof(CudaRowCopy, source.pitch), offsetof(CUDA_MEMCPY2D, srcPitch))
SAME(sizeof(CudaAllocation), sizeof(CUmemAllocationProp))
SAME(offsetof(CudaAllocation, location), offsetof(CUmemAllocationProp, location))
SAME(sizeof(CudaAccess), sizeof(CUmemAccessDesc))
/* A cast warns unless the parameters agree in number and size. */
#define CudaResult CUresult
#define CudaDeviceAttribute CUdevice_attribute
#define CudaLimit CUlimit
#define Address CUdeviceptr
#define uint64_t unsigned long long
#define AGREES(name, symbol, parameters) void *agrees_##name = (CUresult(*) parameters)symbol;
CUDA_ENTRY_POINTS(AGREES)
END
} >agreement.c
is_quiet gcc -fsyntax-only -D_GNU_SOURCE -Wcast-function-type -I "$runtime" -I "$runtime/include" \
    agreement.c
