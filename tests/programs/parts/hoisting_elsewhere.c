void double_first(int *values) {
    values[0] = (values[0] * 2 + values[5]) % 1000;
}
