! Constructs stand in any host code, whatever its names are, and see the variables of that place.
module host_code_types
  implicit none
  type :: base
    integer :: values(4) = 1
  contains
    procedure :: scale
  end type
  type, extends(base) :: child
    integer :: extra = 5
  end type
contains
  subroutine scale(this, factor)
    class(base) :: this
    integer :: factor, i
    !$acc parallel loop copy(this)
    do i = 1, 4
      this%values(i) = this%values(i) * factor
    end do
  end subroutine

  pure function squares(n) result(list)
    integer, intent(in) :: n
    integer :: list(n), i
    !$acc parallel loop
    do i = 1, n
      list(i) = i * i
    end do
  end function
end module

program host_code
  use host_code_types, list_of => squares
  class(base), allocatable :: thing
  integer :: loc(3), lbound, a(4)

  allocate(child :: thing)
  call thing%scale(3)
  select type (thing)
  type is (child)
    !$acc kernels
    thing%values = thing%values + thing%extra
    !$acc end kernels
  end select
  print '(*(i0, :, 1x))', thing%values, list_of(3)

  lbound = 2; a = 0
  !$acc kernels
  loc = lbound; a(1) = 9
  !$acc end kernels
  associate (tail => a(2:), twice => 2 * lbound)
    block
      integer :: a
      a = 10
      !$acc parallel loop
      do k = 1, 3
        tail(k) = a * loc(k) + twice + k
      end do
    end block
  end associate
  print '(*(i0, :, 1x))', a

  do 10 j = 1, 2
    !$acc parallel loop
    do 10 k = 1, 4
10  a(k) = a(k) + j
  print '(*(i0, :, 1x))', a, j
  call inner()
  print '(*(i0, :, 1x))', a
contains
  subroutine inner()
    !$acc kernels async(1)
    a = a - lbound
    !$acc end kernels
    !$acc wait(1)
  end subroutine
end program
