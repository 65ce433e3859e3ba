! flags: -mp=gpu
module bad_openmp
  real :: a(10), last
  !$omp declare target(a) ! error: 'declare target' is supported only in a Fortran procedure
contains
  subroutine refusals()
    !$omp target enter data map(to: a) device(1) ! error: the clause 'device' is not supported on OpenMP's 'target enter data'
    !$omp target exit data map(to: a) ! error: 'to' in 'map' is not supported on 'target exit data'
    !$omp target enter data map(mapper(own), to: a) ! error: 'mapper' in 'map'
    !$omp target enter data nowait ! error: 'target enter data' needs a 'map' clause
    !$omp target update to(a) &
    !$omp   from(last ! error: this clause is not closed
    !$omp target teams loop lastprivate(last) ! error: the clause 'lastprivate'
    do i = 1, 10
      !$omp critical ! error: OpenMP's 'critical' is not supported in a target region
      last = i
      !$omp end critical
    end do
    !$omp target parallel ! error: OpenMP's 'target parallel' is not supported
    last = 0
    !$omp end target parallel
    !$omp target data map(a) ! error: expected its '!$omp end'
  end subroutine
end module
