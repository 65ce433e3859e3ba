float a[100][100];

void run(int n) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++) {
        a[i][0] = 1; // error: 'collapse(2)' needs tightly nested loops
        for (int j = 1; j < n; j++)
            a[i][j] = 0;
    }
#pragma acc parallel loop collapse(force:2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            a[i][j] = 0;
        for (int j = 0; j < n; j++) // error: second loop
            a[i][j] += 1;
    }
#pragma acc parallel loop tile(4, 4)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) // error: 'tile' needs a rectangular nest
            a[i][j] = 0;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (a[i][j] == 0)
                break; // error: 'break'
#pragma acc parallel loop
    for (int i = 0; i < n; i++) // error: index 'i'
        a[i++][0] = 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) // error: depend on 'n'
        a[i][0] = n--;
}
