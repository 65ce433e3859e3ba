! Each integer component is written on the device and read on the host, so that its offset, and the
! size of all that comes before it, must be gfortran's.
module layouts
  use, intrinsic :: iso_c_binding
  implicit none
  type :: base
    real(8) :: x = 1
    integer(1) :: a = 0
  end type
  type :: nothing
  end type
  type, extends(base) :: child
    integer(1) :: b = 0
    character(3) :: text(3)
    integer(2) :: c = 0
    complex(4) :: z
    type(nothing) :: empty
    real(10) :: extended
    integer(1) :: d = 0
    real(16) :: quadruple
    logical(2) :: flags(0:2)
    character(2, kind=4) :: wide
    integer(1) :: e = 0
  end type
  type :: indirect
    integer(1) :: a = 0
    real, allocatable :: matrix(:, :), scalar
    integer(1) :: b = 0
    character(:), allocatable :: name, names(:)
    integer(1) :: c = 0
    class(base), pointer :: one => null(), many(:) => null()
    integer(1) :: d = 0
    class(*), allocatable :: anything, things(:, :)
    procedure(), pointer, nopass :: action => null()
    type(c_ptr) :: address = c_null_ptr
    type(indirect), pointer :: next => null()
    integer(1) :: e = 0
  end type
  type, extends(indirect) :: outer
    integer(1) :: f = 0
    type(child) :: children(2)
    integer(1) :: g = 0
  end type
end module

program layout
  use layouts
  implicit none
  type(outer) :: items(3)
  integer :: i, sizes(3)
  !$acc parallel loop copy(items) copyout(sizes)
  do i = 1, 3
    items(i)%a = 1
    items(i)%b = 2
    items(i)%c = 3
    items(i)%d = 4
    items(i)%e = 5
    items(i)%f = 6
    items(i)%g = 7
    items(i)%children(2)%a = 8
    items(i)%children(2)%b = 9
    items(i)%children(2)%c = 10
    items(i)%children(2)%d = 11
    items(i)%children(2)%e = 12
    sizes(i) = storage_size(items(i))
  end do
  do i = 1, 3
    associate (o => items(i), c => items(i)%children(2))
      if (any([o%a, o%b, o%c, o%d, o%e, o%f, o%g] /= [1, 2, 3, 4, 5, 6, 7])) error stop 1
      if (any([integer :: c%a, c%b, c%c, c%d, c%e] /= [8, 9, 10, 11, 12])) error stop 2
    end associate
  end do
  if (any(sizes /= storage_size(items))) error stop 3
  print *, 'ok'
end program
