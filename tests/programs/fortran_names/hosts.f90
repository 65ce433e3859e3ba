! An undeclared name belongs to the host only if the host mentions it.
program hosts
  implicit integer (t)
  integer :: a(1000)
  character(8) :: text = '3'
  read (text, *) step
  call fill
  if (any(a /= [(3 * (i / 2), i = 1, 1000)])) error stop 1
  print *, 'ok'
contains
  subroutine fill
    !$acc parallel loop copyout(a)
    do k = 1, 1000
      call put(k)
    end do
  end subroutine

  subroutine put(n)
    temporary = n / 2.
    a(n) = temporary * step
  end subroutine
end program
