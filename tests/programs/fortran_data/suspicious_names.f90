! remark: 'vlaues' in 'copyin' is in no statement; is it misspelt?
! remark: 'i' does not have the value that the loop at line 7 left
program suspicious_names
  real :: values(10)
  i = 0
  !$acc parallel loop copyin(vlaues)
  do i = 1, 10
    values(i) = i
  end do
  if (i > 100) stop 1
  print '(f5.1)', sum(values)
end program
