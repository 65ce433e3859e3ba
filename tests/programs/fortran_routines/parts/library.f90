module library
  use iso_c_binding
  implicit none
  real(c_double) :: factor
  !$acc declare create(factor)
contains
  subroutine scale_column(x, norm)
    !$acc routine vector
    real(c_double), intent(inout) :: x(:)
    real(c_double), intent(out) :: norm
    integer :: i
    norm = 0
    !$acc loop vector reduction(+:norm)
    do i = 1, size(x)
      x(i) = x(i) * factor
      norm = norm + x(i)
    end do
  end subroutine

  subroutine add_one(x, n)
    !$acc routine gang
    integer, intent(in) :: n
    real(c_double) :: x(n)
    integer :: i
    !$acc loop gang vector
    do i = 1, n
      x(i) = x(i) + 1
    end do
  end subroutine

  integer function squared(i)
    !$acc routine
    integer, intent(in) :: i
    squared = i * i
  end function

  integer function generic_version(i)
    !$acc routine seq bind(device_version)
    integer, intent(in) :: i
    generic_version = i + i
  end function

  integer function device_version(i)
    !$acc routine seq nohost
    integer, intent(in) :: i
    device_version = 2 * i
  end function

  real(c_double) function halved(x) bind(c, name='fortran_halved')
    !$acc routine seq
    real(c_double), value :: x
    halved = x / 2
  end function
end module

subroutine legacy_fill(x, n, column)
  !$acc routine seq
  double precision x(*)
  integer column
  do i = 1, n
    x(i) = i + column
  end do
end subroutine

integer function letters(first, n, second)
  !$acc routine
  character*(*) first, second
  letters = 10 * len(first) + len(second) + n + ichar(second(2:2))
end function
