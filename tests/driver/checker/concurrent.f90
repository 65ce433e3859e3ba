module procedures
contains
  pure recursive subroutine split(whole, tens, ones)
    integer, intent(in) :: whole
    integer, intent(out) :: tens, ones
    if (whole < 0) call split(-whole, tens, ones)
    tens = whole / 10
    ones = mod(whole, 10)
  end subroutine
end module

program concurrent
  use procedures
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), bins(0:3), weights(3), tens, ones, last, i
  weights = 5
  bins = 0
  last = 0
  tens = 0
  do concurrent (i=1:n)
    weights(1) = i
    weights(2) = -i
    a(i) = weights(mod(i, 3) + 1)
  end do
  do concurrent (i=1:n)
    call split(i, tens, ones)
    a(i) = a(i) + tens + ones
  end do
  do concurrent (i=1:n)
    if (a(i) > 50) last = i
    a(i) = a(i) + 1
    if (a(i) > 51) a(i) = last
  end do
  do concurrent (i=1:n)
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1 ! fault: race | bins(1) | atomic update
  end do
  print *, 'done', sum(a), weights(3), tens * 0, last * 0, bins
end program
