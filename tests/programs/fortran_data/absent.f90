! Data that is not present is named, with the line of its construct.
! devices: nvidia emulate
! fails: absent.f90:7: runtime error: a is not present
program absent
  implicit none
  real :: a(2:5, 3:4)
  !$acc kernels present(a)
  a = 0
  !$acc end kernels
  print *, a
end program
