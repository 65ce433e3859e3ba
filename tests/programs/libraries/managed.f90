! LAPACK on managed memory, with the default threshold: a large factorization goes to the device,
! and a solve with one right side follows it there.
! flags: -gpu=managed -cudalib=nvlamath -O0
! devices: emulate nvidia
! env: NV_ACC_NOTIFY=1
! stderr: function=dgetrf line=0 device=0 routine=dgetrf
! stderr: function=dgetrs line=0 device=0 routine=dgetrs
program managed
  implicit none
  integer, parameter :: n = 240
  real(8), allocatable :: a(:, :), original(:, :), b(:)
  integer :: pivots(n), info, i
  external :: dgetrf, dgetrs

  allocate (a(n + 1, n))
  call random_number(a)
  original = a
  b = [(sum(a(i, :)), i=1, n)]
  call dgetrf(n, n, a, n + 1, pivots, info)
  call dgetrs('N', n, 1, a, n + 1, pivots, b, n, info)
  print '(i0, 2l2)', info, all(abs(b - 1) < 1d-8), all(a(n + 1, :) == original(n + 1, :))
end program
