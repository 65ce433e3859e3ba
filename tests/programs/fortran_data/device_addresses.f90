! host_data gives names the device's addresses, with their own bounds, and deviceptr takes them.
! devices: nvidia emulate
program device_addresses
  use openacc
  use iso_c_binding
  implicit none
  type :: holder
    integer, allocatable :: items(:)
  end type
  type(holder), target :: box
  integer, target :: a(-1:2, 2)
  integer, pointer :: everything(:, :)
  integer, allocatable :: never(:)
  integer(c_intptr_t) :: on_host

  a = 0
  box%items = [5, 6, 7]
  on_host = transfer(c_loc(a), on_host)
  !$acc data copy(a) copyin(box) copy(box%items)
  !$acc host_data use_device(a, box%items)
  print '(l1, 2(1x, i0))', transfer(c_loc(a), on_host) /= on_host, lbound(a)
  call fill(a(0, 2), 3)
  call fill(box % items(2:), 2)
  !$acc end host_data
  print '(l1, 1x, i0)', transfer(c_loc(a), on_host) == on_host, sum(a)
  !$acc end data
  print '(*(i0, :, 1x))', a, box%items
  everything => a
  !$acc data copyin(a)
  call ask(everything, never)
  call ask(everything, never, a)
  !$acc end data
contains
  subroutine ask(view, grown, extra)
    integer, pointer :: view(:, :)
    integer, allocatable :: grown(:)
    integer, optional :: extra(:, :)
    !$acc host_data use_device(view, grown, extra)
    print '(4l1, 1x, i0)', associated(view), associated(view, a), allocated(grown), &
        PRESENT( extra ), lbound(view, 1)
    !$acc end host_data
  end subroutine

  subroutine fill(values, n)
    integer :: n, values(n), i
    !$acc parallel loop deviceptr(values)
    do i = 1, n
      values(i) = i
    end do
  end subroutine
end program
