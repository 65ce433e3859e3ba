// What a device cannot do is refused where it is written, with the calls that lead there.
#include <functional>
#include <iostream>
#include <stdexcept>
#include <vector>

struct Base {
    virtual int value(int) {
        return 1;
    }
};
struct Shared : virtual Base {};
struct Owner {
    int *data;
    ~Owner() {
        delete data;
    }
};

static int checked(int i) {
    if (i < 0)
        throw std::range_error("negative"); // error: exceptions are not supported
    return i;
}

template <class T> static void show(T value) {
    std::cout << value; // error: 'operator<<' cannot run on a device
}

void run(int *a, Base *base, Shared &shared, std::function<int(int)> stored, int (*pointer)(int)) {
    std::vector<int> list;
#pragma acc parallel loop copy(a[:9])
    for (int i = 0; i < 9; i++) {
        a[i] = checked(i);
        show(i);
        switch (a[i]++; i) {}      // error: move the statement in these parentheses
        a[i] = base->value(i);     // error: the virtual call of 'value' cannot be resolved
        list.push_back(i);         // error: 'push_back' cannot run on a device
        std::vector<int> local(3); // error: which has a destructor
        Owner owner;               // error: which has a destructor
        a[i] = stored(i);          // error: 'operator()' cannot run on a device
        a[i] = pointer(i);         // error: calls through pointers
        a[i] = *new int;           // error: 'new' and 'delete' are not supported
        Base &part = shared;       // error: it takes no virtual bases
        a[i] = dynamic_cast<Shared *>(base) != nullptr; // error: run-time type information
    }
}
