#include <mpi.h>
#include <stdio.h>

enum { N = 8 };

int main(void) {
    static double a[N][N], b[N], c[N];
    MPI_Datatype column;
    MPI_Init(NULL, NULL);
    MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
#pragma acc data copy(a, b) create(c)
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i][2] = i + 1; // mark: column
        MPI_Sendrecv(&a[0][1], 1, column, 0, 0, b, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
        MPI_Sendrecv(&a[0][2], 1, column, 0, 0, b, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); // fault: host reads a[0][2] | at @column
#pragma acc update self(a)
        MPI_Sendrecv(&a[0][2], 1, column, 0, 0, b, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); // mark: received
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i][3] = b[i]; // fault: b[0], which is newer on the host | at @received
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++)
            b[i] = 5;
#pragma acc host_data use_device(b, c)
        MPI_Allreduce(b, c, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF); // fault: MPI reads b[0] before the wait
#pragma acc wait
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] = c[i];
    }
    MPI_Finalize();
    puts("done");
}
