// Jumps out of a construct.
int main(void) {
    static int a[100];
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
        if (a[i])
            return 1; // error: return
#pragma acc kernels
    for (int i = 0; i < 100; i++)
        if (a[i])
            goto outside; // error: goto
    for (int round = 0; round < 2; round++) {
#pragma acc data copy(a)
        {
            if (a[0])
                break; // error: break
        }
    }
#pragma acc parallel loop gang
    for (int i = 0; i < 100; i++)
        if (a[i])
            break; // error: break
outside:
    return 0;
}
