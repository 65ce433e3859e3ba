/* An empty library with the name of libgangway_mpi, which programs are linked against. With the
 * real one, a link would find calls that the program's MPI lacks, and could drop that MPI. */
typedef int Nothing;
