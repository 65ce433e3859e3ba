! The search of examples/observations, which has no version in C.
include '../../examples/observations/boxes.f90'
include '../../examples/observations/search.f90'
include '../applications/timed_search.f90'
