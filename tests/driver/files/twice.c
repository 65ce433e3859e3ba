#pragma acc routine seq
long next(long value);

#pragma acc routine seq
long twice(long value) {
    return value + next(value);
}
