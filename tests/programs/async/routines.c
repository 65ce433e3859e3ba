// The runtime routines that test, join and choose queues.
#include "../parts/support.h"
#include <openacc.h>

static int a[N];

static void add(int amount, int queue) {
#pragma acc parallel loop present(a) async(queue)
    for (int i = 0; i < N; i++)
        a[i] = 2 * a[i] + amount;
}

int main(void) {
    acc_copyin_async(a, sizeof a, 1);
    add(1, 1);
    acc_wait_async(1, 2);
    add(2, 2);
    acc_update_self_async(a, sizeof a, 2);
    while (!acc_async_test(2))
        continue;
    printf("polled: %d\n", a[N - 1]);

#pragma acc set default_async(7)
    printf("default queue: %d\n", acc_get_default_async());
    add(3, acc_async_noval);
    add(4, 7);
    acc_wait_all_async(8);
    acc_update_self_async(a, sizeof a, 8);
    int queues[2] = {acc_async_sync, 8};
    const int finished = acc_wait_any(2, queues);
    printf("entry %d finished: %d\n", finished, a[N - 1]);

    add(5, acc_async_sync);
    acc_copyout_async(a, sizeof a, 3);
    acc_wait_all();
    printf("all done: %d %d\n", acc_async_test_all() != 0, a[N - 1]);
    return 0;
}
