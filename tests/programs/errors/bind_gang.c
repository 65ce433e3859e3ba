/* Only a gang routine may be bound to a gang routine. */
#pragma acc routine gang
static void clear_together(int *values) {
#pragma acc loop gang
    for (int i = 0; i < 1000; i++)
        values[i] = 0;
}

#pragma acc routine seq bind(clear_together)
static void clear(int *values) { // error: cannot be bound to the 'gang' routine
    for (int i = 0; i < 1000; i++)
        values[i] = 0;
}

int main(void) {
    static int values[1000];
#pragma acc parallel
    clear(values);
    return 0;
}
