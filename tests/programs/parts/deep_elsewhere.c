#include "deep_mesh.h"

void shift(Mesh *mesh) {
#pragma acc parallel loop present(mesh[0:1])
    for (int i = -1; i < 3; i++)
        mesh->ghosted[i] += 5;
}
