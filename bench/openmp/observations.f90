! The search of examples/observations in OpenMP, which has no version in C.
include '../../examples/observations/boxes.f90'
include '../applications/search_openmp.f90'
include '../applications/timed_search.f90'
