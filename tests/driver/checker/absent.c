int a[10];

int main(void) {
#pragma acc parallel loop present(a)
    for (int i = 0; i < 10; i++)
        a[i] = i;
}
