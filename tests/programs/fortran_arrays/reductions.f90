! Reductions of whole arrays: masked, empty, and at the ends of the range. gfortran's norm2
! underflows to zero on the smallest values.
program reductions
  implicit none
  real(8) :: a(40, 30), r(11)
  integer :: k(40, 30), whole(5), i, none
  integer(2) :: short(20), shortest
  complex(8) :: z(20), inner
  logical :: truths(4)

  none = 0
  k = reshape([(mod(i * i + 3 * i, 101) - 40, i = 1, 1200)], shape(k))
  a = k / 4.0d0
  short = int(k(:20, 2), 2)
  z = cmplx(k(:20, 1), k(:20, 3), 8)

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
end program
