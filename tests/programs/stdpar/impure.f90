! flags: -stdpar -acc=emulate
program impure
  implicit none
  real :: a(10), t
  integer :: i
  do concurrent (i=1:10) local(t)
    call change(t) ! error: not PURE
    a(i) = t
  end do
  do concurrent (i=1:10)
    a(i) = next() ! error: impure function
  end do
contains
  subroutine change(x)
    real :: x
    x = 1
  end subroutine

  real function next()
    t = t + 1
    next = t
  end function
end program
