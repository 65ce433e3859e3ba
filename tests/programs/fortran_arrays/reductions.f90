! The reducing and locating intrinsics: whole, along a dimension, masked, empty, and with NaNs.
program reductions
  implicit none
  real(8) :: a(40, 30), v(30), w(40), r(12), odd(20), small(3, 3), nan
  integer :: k(40, 30), whole(10), at(2, 7), lines(30), i, j, none
  integer(2) :: short(20), shortest
  complex(8) :: z(20), inner
  logical :: truths(6)

  none = 0
  k = reshape([(mod(i * i + 3 * i, 101) - 40, i = 1, 1200)], shape(k))
  a = k / 4.0d0
  short = int(k(:20, 2), 2)
  z = cmplx(k(:20, 1), k(:20, 3), 8)
  nan = transfer(-1_8, nan)
  odd = nan

  !$acc kernels
  r(1) = sum(a * a)
  r(2) = maxval(abs(a - 1))
  r(3) = minval(a, mask=k > 10)
  r(4) = product(a(1:12, 1), k(1:12, 1) /= 0)
  r(5) = dot_product(a(:, 1), a(40:1:-1, 2))
  r(6) = norm2(a(:, 3))
  r(7) = norm2(a(:, 3) * 1d200) / 1d200
  r(8) = norm2(a(:, 3) * 1d-200) * 1d200
  r(9) = sum(a(1:none, :))
  r(10) = maxval(a(:, 1:none)) / huge(a)
  r(11) = minval(a, k > 1000) / huge(a)
  inner = dot_product(z, z(20:1:-1) * (0, 1))
  whole(1:5) = [count(k > 0), maxval(k(1:none, 1)), iany(k(:12, 1)), iall(ior(k, 6)), iparity(k)]
  shortest = minval(short)
  truths(1:4) = [any(k == 1000), all(k > -41), all(k(1:none, 1) > 0), parity(k > 3)]
  !$acc end kernels
  print '(4f18.6)', r(:11), inner
  print '(6i12)', whole(1:5), shortest
  print '(4l2)', truths(1:4)

  !$acc kernels
  at(:, 1) = maxloc(k)
  at(:, 2) = maxloc(a * 2, back=.true.)
  at(:, 3) = minloc(a, mask=k > 20)
  at(:, 4) = minloc(k, mask=k > 1000)
  at(:, 5) = findloc(k, k(7, 9), back=.true.)
  at(:, 6) = [maxloc(odd, 1), findloc(k(:, 1), 1000, 1)]
  truths(5) = maxval(odd) /= maxval(odd)
  odd(7:8) = [-3, -2]
  r(12) = maxval(odd)
  at(:, 7) = [minloc(odd), maxloc(odd)]
  !$acc end kernels
  print '(14i4)', at
  print '(l2, f6.1)', truths(5), r(12)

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
