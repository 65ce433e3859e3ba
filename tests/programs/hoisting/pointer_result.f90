! The host reads an array through a function's pointer result, between regions that write it.
module table
  implicit none
  real, target :: values(3000) = 0

contains

  function element(i) result(place)
    integer, intent(in) :: i
    real, pointer :: place

    place => values(i)
  end function
end module

program pointer_result
  use table
  real :: seen(3)
  integer :: step, i

  do step = 1, 3
    !$acc parallel loop
    do i = 1, size(values)
      values(i) = values(i) + 1
    end do
    seen(step) = element(5)
  end do
  print '(3f4.1)', seen
end program
