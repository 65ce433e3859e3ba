! pack and unpack, also onto their own arguments; constant structures; special values.
! no-remark: 34, Accelerator serial kernel
! remark: grid(:,j) is written at line 36, and in another iteration grid(:,j-1) is read at line 36
program packing
  use, intrinsic :: ieee_arithmetic
  implicit none
  type point
    real :: x(2)
    integer :: tag = 7
  end type
  type(point) :: points(20)
  integer :: a(12), b(12), grid(12, 3), sums(3), i, j, kept
  real(8) :: special(12)

  a = [(mod(7 * i, 11) - 4, i = 1, 12)]
  b = 0
  !$acc kernels
  kept = size(pack(a, a > 0))
  b(:kept) = pack(a, a > 0)
  grid = unpack(a, reshape([(mod(i, 3) == 0, i = 1, 36)], [12, 3]), -9)
  a = pack(a(12:1:-1), b == 0, a)
  special = ieee_value(special, ieee_quiet_nan)
  special(2) = ieee_value(1d0, ieee_negative_inf)
  !$acc end kernels
  print '(12i4)', a, b, grid, kept
  print '(2l2)', ieee_is_nan(special(1)), special(2) < -huge(special)

  !$acc parallel loop
  do j = 1, 3
    sums(j) = sum(pack(grid(:, j), grid(:, j) > -9)**2) + size(pack(a, .false.))
  end do

  !$acc kernels
  points = point([1.5, 2.5])
  do j = 2, 3
    grid(:, j) = grid(:, j - 1) + 1
  end do
  !$acc end kernels
  print '(4i5, 2f5.1, i3)', sums, sum(grid), points(20)
end program
