// What library.c offers to other_file.c.
enum { LIBRARY_WIDTH = 257 };

extern int weights[4];
#pragma acc declare copyin(weights)
extern int offset;
#pragma acc declare create(offset)

#pragma acc routine seq
int look_up(int x);
#pragma acc routine vector
void fill_row(int *row, int seed);
void set_offset(int value);
