! A region that prints or may stop, in a function that an output statement calls.
program region_in_output
  print '(i0)', counted(10)
contains
  integer function counted(n)
    integer :: total
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, n
      if (i > n) print *, 'past the end'
      total = total + i
    end do
    counted = total
  end function
end program
