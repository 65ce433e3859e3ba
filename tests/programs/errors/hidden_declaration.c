// A declaration that only gcc can read must not leave the name to an outer variable.
void fill(int *a) {
    int width = 3;
    {
        _Float32 width = 5; // error: _Float32
#pragma acc serial copy(a[0:1])
        a[0] = width; // error: 'width' cannot be read
    }
}
