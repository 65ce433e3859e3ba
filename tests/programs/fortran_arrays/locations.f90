! The locating intrinsics: masked, backwards, with no match, and with NaNs.
program locations
  implicit none
  real(8) :: a(40, 30), odd(20), largest
  integer :: k(40, 30), at(2, 7), i
  logical :: is_nan

  k = reshape([(mod(i * i + 3 * i, 101) - 40, i = 1, 1200)], shape(k))
  a = k / 4.0d0
  odd = transfer(-1_8, 0d0)

  !$acc kernels
  at(:, 1) = maxloc(k)
  at(:, 2) = maxloc(a * 2, back=.true.)
  at(:, 3) = minloc(a, mask=k > 20)
  at(:, 4) = minloc(k, mask=k > 1000)
  at(:, 5) = findloc(k, k(7, 9), back=.true.)
  at(:, 6) = [maxloc(odd, 1), findloc(k(:, 1), 1000, 1)]
  is_nan = maxval(odd) /= maxval(odd)
  odd(7:8) = [-3, -2]
  largest = maxval(odd)
  at(:, 7) = [minloc(odd), maxloc(odd)]
  !$acc end kernels
  print '(14i4)', at
  print '(l2, f6.1)', is_nan, largest
end program
