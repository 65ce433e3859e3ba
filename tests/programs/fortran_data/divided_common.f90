! One common block that two procedures divide differently.
subroutine fill()
  common /store/ whole(20)
  !$acc parallel loop present(whole)
  do i = 1, 20
    whole(i) = i
  end do
end subroutine

program divided_common
  common /store/ first(8), second(12)
  first = 0
  second = 0
  !$acc data copy(/store/)
  call fill()
  !$acc end data
  print '(2f6.1)', sum(first), sum(second)
end program
