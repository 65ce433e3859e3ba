! remark: 'cells%x' is passed as a copy, so regions in 'show' do not use the device's 'cells'
! remark: 'entered(2:3)%y(1)' is passed as a copy
! no-remark: 'cells(1)%y' is passed
! no-remark: 'cells%y(2)' is passed
! no-remark: 'absent%x' is passed
module printing
  implicit none
  type cell
    integer :: x = 1, y(2) = [2, 3]
  end type
contains
  subroutine show(values)
    integer, intent(in) :: values(:)
    print '(i0)', sum(values)
  end subroutine

  impure elemental subroutine show_each(value)
    integer, intent(in) :: value
    print '(i0)', value
  end subroutine
end module

program copied_arguments
  use printing
  implicit none
  type(cell) :: cells(2), entered(3), absent(4)
  !$acc enter data copyin(entered)
  !$acc data copy(cells)
  call show(cells%x)
  call show(cells(1)%y)
  call show_each(cells%y(2))
  call show(absent%x)
  !$acc end data
  call show(entered(2:3)%y(1))
  !$acc exit data delete(entered)
end program
