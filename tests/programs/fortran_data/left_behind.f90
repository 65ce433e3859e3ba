! A local variable that is still on the device when its procedure returns leaves it then, so the
! next variable in that memory is not taken to be present. A saved one stays.
! devices: nvidia emulate
module left_behind_steps
  use openacc
  implicit none
contains
  integer function doubled(value)
    integer, intent(in) :: value
    integer :: fixed(50), sized(value)
    integer, allocatable :: grown(:)
    integer, save :: kept(1) = 0
    fixed = value
    sized = value
    allocate(grown(4), source=value)
    !$acc enter data copyin(fixed(value:value + 9), sized, kept)
    call acc_copyin(grown)
    !$acc serial present(fixed(value:value + 9), sized, grown, kept) copyout(doubled)
    kept = kept + 1
    doubled = 1000 * kept(1) + fixed(value) + sized(1) + grown(1)
    !$acc end serial
    if (value == 2) return
    doubled = -doubled
  end function
end module

program left_behind
  use left_behind_steps
  integer :: i
  print '(*(i0, :, 1x))', (doubled(i), i = 1, 3)
end program
