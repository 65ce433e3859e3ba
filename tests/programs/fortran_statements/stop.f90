! devices: emulate multicore
! fails: ERROR STOP 77
! stderr: stop.f90:10
program stops
  implicit none
  integer :: i, a(100)
  !$acc parallel loop
  do i = 1, 100
    a(i) = i
    if (i == 77) error stop i
    if (i == 101) call abort
    if (i == 102) call exit(3)
  end do
  print *, sum(a)
end program
