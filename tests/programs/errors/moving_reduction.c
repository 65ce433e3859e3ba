// Gangs combine their copies at an address that the host must know.
void count(int n, int *bins, const int *start) {
#pragma acc parallel copy(bins[0:64]) copyin(start[0:n])
    {
        int *mine = bins + start[start[0]];
#pragma acc loop gang reduction(+:mine[0:4]) // error: set the pointer before
        for (int i = 0; i < n; i++)
            mine[i % 4]++;
    }
}
