// A GPU would read long double as double, so it is refused.
// devices: emulate nvidia
int main(void) {
    static double a[100];
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
        a[i] = (long double)i / 3; // error: long double
    }
    return 0;
}
