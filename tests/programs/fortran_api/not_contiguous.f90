! gfortran would pass a temporary copy of this section to most procedures.
! devices: emulate
! fails: acc_copyin: runtime error: the array is not contiguous
program not_contiguous
  use accel_lib
  implicit none
  type point
    real :: x, y
  end type
  type(point) :: points(4)
  call acc_copyin(points%y)
end program
