! Reductions along a dimension, and inside a parallel loop.
program along_lines
  implicit none
  real(8) :: a(40, 30), v(30), w(40), small(3, 3)
  integer :: k(40, 30), lines(30), i, j

  k = reshape([(mod(i * i + 3 * i, 101) - 40, i = 1, 1200)], shape(k))
  a = k / 4.0d0

  !$acc kernels
  v = sum(a, 1) - maxval(a, 1, k < 50)
  w = matmul(a, v) + count(k > 0, 2)
  lines = minloc(k, 1, back=.true.)
  a(:30, :) = matmul(transpose(a), a)
  !$acc end kernels
  print '(6f12.3)', v(:6), w(35:), a(1:30:5, 7)
  print '(30i3)', lines

  !$acc parallel loop private(small)
  do j = 1, 30
    small = reshape(a(1:9, j), [3, 3])
    small = matmul(small, transpose(small))
    v(j) = sum(small) + maxval(small(:, 2)) + sum(a(:, j), k(:, j) > 0)
    lines(j) = maxloc(k(:, j), 1) + 100 * minloc(small(1, :), 1)
  end do
  print '(5f20.4)', v(:10)
  print '(15i5)', lines
end program
