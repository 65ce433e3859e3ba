! Data that is not present is named as Fortran writes it.
! devices: nvidia emulate
! fails: a(2:5,3:4)
program absent
  implicit none
  real :: a(2:5, 3:4)
  !$acc kernels present(a)
  a = 0
  !$acc end kernels
  print *, a
end program
