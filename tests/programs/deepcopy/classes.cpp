// Deep copy through `this`, base classes and vectors.
// flags: -gpu=deepcopy
#include <cstdio>
#include <vector>

struct Storage {
    int n;
    double *values;
};

struct Field : Storage {
    double *unused = new double[100000];
    explicit Field(int count) : Storage{count, new double[count]()} {}
};

struct Model {
    std::vector<Field> fields;
    std::vector<std::vector<int>> table;

    void run() {
#pragma acc enter data copyin(this[0:1])
#pragma acc parallel loop present(this[0:1])
        for (int i = 0; i < (int)fields.size(); i++)
            for (int j = 0; j < fields[i].n; j++)
                fields[i].values[j] += table[i][j] + table[i].size();
#pragma acc exit data copyout(this[0:1])
    }
};

int main() {
    Model model;
    for (int i = 0; i < 5; i++) {
        model.fields.emplace_back(i + 1);
        model.table.emplace_back(i + 1, 10 * i);
    }
    model.run();
    model.run();
    std::printf("%g %g\n", model.fields[0].values[0], model.fields[4].values[4]);
}
