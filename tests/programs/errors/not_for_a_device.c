// Statements that no device can run.
// devices: emulate nvidia
int main(void) {
    static int a[100];
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
        __asm__ volatile("nop"); // error: asm
        a[i] = i;
    }
    return 0;
}
