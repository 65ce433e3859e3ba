! Under kernels, a statement whose sides overlap becomes two parallel loops with a temporary.
! remark: loop gang, vector
! no-remark: scalar kernel
program temporaries
  implicit none
  integer, parameter :: fixed = 3000000
  integer, save :: large(fixed)
  integer, allocatable :: a(:)
  integer :: i, n, round

  n = 5000
  a = [(i, i = 1, n)]
  large = 1
  large(1) = 2
  !$acc kernels
  do round = 1, 50
    a(round + 1:n) = a(round:n - 1) + a(round + 1:n) - a(n:round + 1:-1)
    a = mod(a(n:1:-1), 1009)
  end do
  large = large(fixed:1:-1)
  !$acc end kernels
  print '(*(i0, :, 1x))', sum(a), a(1), a(n), large(1), large(fixed)
end program
