! What NVIDIA's compilers take and gfortran does not: indented preprocessor lines, one external
! procedure called with several types, and a device number that goes round.
program habits
  use openacc
  implicit none
  integer :: whole(2), _count
  real :: fractions(2)
  #define FIRST 7
  call acc_set_device_num(acc_get_num_devices(acc_get_device_type()), acc_get_device_type())
  call clear(whole)
  call clear(fractions)
  !$acc serial copyout(_count)
    #  ifdef FIRST
  _count = FIRST + whole(1) + int(fractions(2))
    #  endif
  !$acc end serial
  print '(i0, 1x, i0)', _count, acc_get_device_num(acc_get_device_type())
end program

subroutine clear(words)
  integer :: words(2)
  words = 0
end subroutine
