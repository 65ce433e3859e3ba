! What a routine cannot do is reported where it stands.
module broken
contains
  subroutine inner(x)
    integer :: calls = 0
    calls = calls + 1 ! error at 5: cannot use the saved variable 'calls'
    open (10) ! error: 'open' is not supported in device code
  end subroutine

  subroutine outer(x)
    call inner(x)
  end subroutine

  function grown(n)
    real, allocatable :: grown(:)
  end function
end module

subroutine plain(x, y)
end subroutine

subroutine refused(a, callback)
  use broken
  real :: a(10)
  real, pointer :: p(:)
  !$acc serial
  call outer(a(1))
  a(1) = sum(grown(3)) ! error: its result is allocatable
  call callback(a(1)) ! error: dummy procedure
  call plain(a(1)) ! error: 'plain' takes 2 arguments, but this call has 1
  call again(3)
  call detach(p) ! error: might change what the host's pointer 'p' points at
  !$acc end serial
contains
  subroutine detach(x)
    real, pointer :: x(:)
    nullify (x)
  end subroutine

  recursive subroutine again(n)
    if (n > 0) call again(n - 1) ! error: cannot be recursive
  end subroutine
end subroutine
