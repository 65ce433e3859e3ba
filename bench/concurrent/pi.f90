! pi with do concurrent.
function pi_solve(terms, watch) result(mean) bind(c)
  use harness
  implicit none
  integer(c_int64_t), value :: terms
  type(c_ptr), value :: watch
  real(dp) :: mean, total, t
  integer(c_int64_t) :: i

  total = 0
  do while (next_repetition(watch))
    total = 0
    do concurrent (i = 0:terms - 1) local(t) reduce(+:total)
      t = (real(i, dp) + 0.05_dp) / real(terms, dp)
      total = total + 4 / (1 + t**2)
    end do
  end do
  mean = total / real(terms, dp)
end function
