! flags: -mp=gpu -stdpar -gpu=mem:separate
! devices: emulate nvidia
! no-remark: warning
! OpenMP's directives, OpenACC's and do concurrent use one present table.
program openmp
  use omp_lib
  use openacc
  use iso_c_binding
  implicit none
  integer, parameter :: n = 100
  integer, target :: a(n)
  integer :: b(n, 3), sums(n), bins(4), s, scale, token, i, j
  logical :: on_host
  type(c_ptr) :: address

  print *, omp_get_num_devices() > 0, omp_get_initial_device() == omp_get_num_devices()
  !$ call omp_set_default_device(0)
  print *, omp_get_default_device(), omp_is_initial_device()

  a = 1
  !$omp target enter data map(to: a) &
  !$omp& map(alloc: b)
  print *, acc_is_present(a), acc_is_present(b)
  do concurrent (i=1:n)
    a(i) = a(i) + i
  end do
  !$acc parallel loop present(a)
  do i = 1, n
    a(i) = 2*a(i)
  end do
  print *, 'stale', sum(a)
  !$omp target update from(a(1:10), sums)
  print *, 'part', sum(a)
  !$omp target update from(a) if(target update: n < 0)
  print *, 'part', sum(a)

  !$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO SIMD COLLAPSE(2) NUM_TEAMS(4) SCHEDULE(STATIC, 1)
  do j = 1, 3
    do i = 1, n
      b(i, j) = a(i)*j
    end do
  end do
  !$OMP END TARGET TEAMS DISTRIBUTE PARALLEL DO SIMD
  !$omp target teams loop map(from: sums) private(s) depend(inout: token) nowait
  do 10 i = 1, n
    s = 0
    !$omp loop reduction(+: s)
    do j = 1, 3
      s = s + b(i, j)
    end do
    sums(i) = s
10 continue
  !$omp taskwait
  print *, 'loops', sum(sums)

  s = 0
  !$omp parallel do reduction(+: s) num_threads(2)
  do i = 1, n
    !$omp atomic
    s = s + 1
  end do
  !$omp end parallel do
  print *, 'host', s

  bins = 0
  !$omp target map(tofrom: bins, s)
  !$omp teams
  !$omp distribute parallel do reduction(max: s)
  do i = 1, n
    s = max(s, twice(i))
    !$omp atomic update
    bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + 1
    !$omp end atomic
  end do
  !$omp end teams
  !$omp end target
  print *, 'separate directives', bins, s

  !$omp target map(from: on_host, sums)
  on_host = omp_is_initial_device()
  !$omp parallel do
  do i = 1, n
    b(i, 1) = i
  end do
  !$omp parallel do
  do i = 1, n
    sums(i) = b(n + 1 - i, 1)
  end do
  !$omp end target
  print *, 'one team', on_host, sums(1), sum(sums)

  scale = 1
  !$omp target data map(to: scale) map(always, from: a) use_device_addr(a)
  address = c_loc(a)
  !$omp end target data
  print *, 'address', c_associated(address, acc_deviceptr(a)), sum(a)
  !$omp target data map(to: scale)
  scale = 5
  !$omp target teams loop map(sums)
  do i = 1, n
    sums(i) = scale
  end do
  !$omp end target data
  print *, 'firstprivate', sum(sums)

  !$omp target enter data map(to: a, b)
  a = 0
  !$omp target exit data map(from: a) map(delete: b)
  print *, 'counts', acc_is_present(a), acc_is_present(b), sum(a)
  !$omp target exit data map(from: a)
  print *, 'counts', acc_is_present(a), sum(a)
contains
  integer function twice(value)
    !$omp declare target
    integer, intent(in) :: value
    twice = 2*value
  end function
end program
