#pragma acc routine seq
long next(long value) {
    return value + 1;
}
