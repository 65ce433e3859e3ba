! Under kernels, array statements are parallel loops.
! flags: -acc=emulate
! remark: 26, Loop is parallelizable
! remark: 27, Loop is parallelizable
! remark: 28, Loop is parallelizable
! remark: 29, Loop is parallelizable
! remark: 30, Loop is parallelizable
! remark: 31, Loop is parallelizable
! remark: 32, Loop is parallelizable
! remark: 33, Loop is parallelizable
! remark: implicit copyout(s%a(:,:))
! no-remark: serial kernel
program parallel_statements
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  type state
    real(8), allocatable :: a(:, :)
    real(8), pointer :: p(:, :), q(:, :)
  end type
  type(state) :: s
  real(8) :: total, change
  integer :: n
  n = 50; allocate (a(n, n), b(n, n), s%a(n, n), s%p(n, n), s%q(n, n))
  s%q = 2
  !$acc kernels
  a = 1
  b = a + a(1, 1)
  a(2:n, :) = a(1:n - 1, :) + b(2:n, :)
  where (a > 1) b = 0.5d0
  total = sum(a * b)
  change = maxval(abs(a - b))
  s%p = s%q * a
  s%a = s%p + 1
  !$acc end kernels
  print '(3f10.2)', total, change, sum(s%a)
  a = reshape([(mod(n * n, 17), n = 1, size(a))], shape(a))
  !$acc data copy(a)
  call smooth(size(a) - 2, a, a, b)
  !$acc end data
  print '(f10.2)', sum(a)
contains
  ! The caller passes one array twice, so the two statements must not be fused.
  subroutine smooth(n, old, new, work)
    integer :: n
    real(8) :: old(n + 2), new(n + 2), work(n)
    !$acc kernels create(work)
    work(1:n) = old(1:n) + old(3:n + 2)
    new(2:n + 1) = work(1:n)
    !$acc end kernels
  end subroutine
end program
