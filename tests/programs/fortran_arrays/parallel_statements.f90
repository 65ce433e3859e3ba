! Under kernels, array statements are parallel loops.
! flags: -acc=emulate
! remark: 17, Loop is parallelizable
! remark: 18, Loop is parallelizable
! remark: 19, Loop is parallelizable
! remark: 20, Loop is parallelizable
! remark: 21, Loop is parallelizable
! remark: 22, Loop is parallelizable
! no-remark: serial kernel
program parallel_statements
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: total, change
  integer :: n
  n = 50; allocate (a(n, n), b(n, n))
  !$acc kernels
  a = 1
  b = a + a(1, 1)
  a(2:n, :) = a(1:n - 1, :) + b(2:n, :)
  where (a > 1) b = 0.5d0
  total = sum(a * b)
  change = maxval(abs(a - b))
  !$acc end kernels
  print '(2f10.2)', total, change
end program
