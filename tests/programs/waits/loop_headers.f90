! The host runs ahead of kernels in a loop, but not past a loop's header that could tell.
module questions
  implicit none
  integer :: calls = 0
contains
  logical function goes_on()
    print '(a, i0)', 'host asks ', calls
    calls = calls + 1
    goes_on = calls < 4
  end function

  integer function last_step()
    print '(a)', 'host counts'
    last_step = 2
  end function
end module

program loop_headers
  use questions
  implicit none
  integer :: a(10), step, pass
  a = 0
  !$acc data copy(a)
  asking: do while (goes_on())
    do step = 1, 2
      !$acc serial
      a(1) = a(1) + 1
      print *, 'device answers', a(1)
      !$acc end serial
      if (calls == 2) cycle asking
    end do
  end do asking
  do pass = 1, 2
    do step = 1, last_step()
      !$acc serial
      a(1) = a(1) + 1
      print *, 'device steps', a(1)
      !$acc end serial
    end do
  end do
  !$acc end data
  print '(i0)', a(1)
end program
