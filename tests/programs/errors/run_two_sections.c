/* A kernel has one address for an array, so its sections must lie together on the device. */
// devices: emulate nvidia
// fails: run_two_sections.c:11: runtime error: two sections of values were made present separately
enum { LENGTH = 1000 };
static int storage[4 * LENGTH];

int main(void) {
    int *values = storage;
#pragma acc enter data copyin(values[0 : LENGTH])
#pragma acc enter data copyin(values[2 * LENGTH : LENGTH])
#pragma acc parallel loop present(values[0 : LENGTH], values[2 * LENGTH : LENGTH])
    for (int i = 0; i < LENGTH; i++)
        values[i] = values[2 * LENGTH + i];
    return 0;
}
