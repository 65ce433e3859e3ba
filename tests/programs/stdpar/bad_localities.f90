! flags: -stdpar
subroutine bad_localities(a, n, rest)
  implicit none
  integer, intent(in) :: n
  integer, parameter :: two = 2
  real :: a(n), rest(*), t, s
  integer :: i
  do concurrent (i=1:n) local(t) shared(a, t) ! error: 't' is in two locality lists, 'local' and 'shared'
  end do
  do concurrent (i=1:n) reduce(+:s, s) ! error: 's' is in 'reduce' twice
  end do
  do concurrent (i=1:n) local(i) ! error: 'i' is an index of this loop
  end do
  do concurrent (i=1:3) local_init(n) ! error: 'n' has intent(in)
  end do
  do concurrent (i=1:n) local(rest) ! error: 'rest' is of assumed size
  end do
  do concurrent (i=1:n) shared(two) ! error: 'two' in 'shared' is not a variable
  end do
  do concurrent (i=1:n) local(missing) ! error: missing
  end do
  do concurrent (i=1:n) reduce(/:s) ! error: a reduction operator
  end do
  do concurrent (i=1:n) default(none) shared(a)
    a(i) = two*s ! error: 's' is in no locality list
  end do
  do concurrent (t=1:n) shared(a) ! error: the index 't' is not an integer
  end do
  do concurrent (i=1:n)
    block
      call elsewhere(a(i)) ! error: 'elsewhere' is not pure
    end block
  end do
end subroutine
