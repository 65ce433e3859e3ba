// remark: The lanes share the nest at lines 20 to 26
// A search whose inner loop gets values of each size, and changes one after it has stored it. An odd
// number of lists leaves a block's last warp idle.
#include <complex.h>
#include <stdio.h>

enum { LISTS = 7, BOXES = 70, ROOM = 300 };

static int sizes[BOXES], found[LISTS];
static double lists[LISTS][ROOM];

int main(void) {
    for (int box = 0; box < BOXES; box++)
        sizes[box] = box * box % 7;
    const int boxes = BOXES;
#pragma acc parallel loop copyin(sizes) copy(lists) copyout(found)
    for (int list = 0; list < LISTS; list++) {
        int count = 0;
        /* Each of the four has a column of the queue. */
        for (int box = 0; box < boxes - list; box++) {
            const signed char tiny = (signed char)(3 - box);
            const short small = (short)(100 * box - list);
            const double real = 0.25 * box;
            const double complex wide = box + list * I;
            const int size = sizes[box];
            for (int item = 0; item < size; item++) {
                double value = tiny + small + real + creal(wide) * cimag(wide);
                if ((item + box) % 3 != 0)
                    lists[list][count++] = value;
                value = -item;
                if (item == 3)
                    lists[list][count++] = value;
            }
        }
        found[list] = count;
    }
    for (int list = 0; list < LISTS; list++) {
        double sum = 0;
        for (int place = 0; place < found[list]; place++)
            sum += (place + 1) * lists[list][place];
        printf("%d %.2f\n", found[list], sum);
    }
}
