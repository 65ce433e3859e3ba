// Makes any MPI library claim to be CUDA-aware. The emulated GPU's memory is within its reach.
int MPIX_Query_cuda_support(void) {
    return 1;
}
