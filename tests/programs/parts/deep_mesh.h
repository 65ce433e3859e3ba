typedef struct {
    int n;
    double *values, *weights, *unused;
} Cell;

typedef struct {
    int count;
    Cell *cells;
    double *faces[2];
    double *ghosted; // followed only in another file
    double *named;
} Mesh;

void shift(Mesh *mesh);
