// Under default(none), each variable with no clause is an error where it is used.
int main(void) {
    static int listed[100], forgotten[100];
    int factor = 2;
#pragma acc parallel loop default(none) copy(listed)
    for (int i = 0; i < 100; i++) {
        listed[i] += forgotten[i]; // error: forgotten
        listed[i] *= factor; // error: factor
    }
    return 0;
}
