! env: NVCOMPILER_ACC_TIME=1
! stderr: 7: compute region reached 1 times
! stderr: 7: kernel launched 1 times
! stderr: device time(us): total=
program timed
  integer :: a(10), i
  !$acc parallel loop
  do i = 1, 10
    a(i) = i
  end do
  print '(i0)', sum(a)
end program timed
