! Every kind of array reaches a region with its own bounds and strides, with and without clauses.
module shapes_cases
  implicit none
  type :: point
    real(8) :: x, y
  end type
contains
  subroutine explicit(low, high, a)
    integer, intent(in) :: low, high
    integer :: a(low:high, -1:1), i, j
    !$acc parallel loop collapse(2) copyout(a)
    do j = -1, 1
      do i = low, high
        a(i, j) = 10 * i + j
      end do
    end do
  end subroutine

  subroutine assumed_shape(a)
    integer :: a(0:, :), i, j
    !$acc kernels
    do j = 1, size(a, 2)
      do i = 0, ubound(a, 1)
        a(i, j) = a(i, j) + 100 * i + j
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine assumed_size(n, m, a)
    integer :: n, m, a(n, *), i, j
    !$acc parallel loop copy(a(:, 2:m))
    do j = 2, m
      do i = 1, n
        a(i, j) = -a(i, j)
      end do
    end do
    !$acc kernels
    do i = 1, n
      a(i, 1) = 7
    end do
    !$acc end kernels
  end subroutine

  integer function automatic(n)
    integer :: n, work(n, 2), i
    automatic = 0
    !$acc data create(work)
    !$acc parallel loop
    do i = 1, n
      work(i, :) = [i, 2 * i]
    end do
    !$acc parallel loop reduction(+:automatic)
    do i = 1, n
      automatic = automatic + work(i, 1) + work(n + 1 - i, 2)
    end do
    !$acc end data
  end function

  subroutine maybe(a, b, scale)
    integer :: a(:), i
    integer, optional :: b(:), scale
    !$acc parallel loop copy(a) copyin(b)
    do i = 1, size(a)
      if (present(b)) a(i) = a(i) + b(i)
      if (present(scale)) a(i) = a(i) * scale
    end do
  end subroutine
end module

program shapes
  use shapes_cases
  implicit none
  integer :: a(3, 3), wide(6, 4), i, v(4)
  integer, allocatable :: empty(:), never(:), shifted(:)
  type(point), target :: points(4)
  real(8), pointer :: ys(:)

  call explicit(4, 6, a)
  print '(*(i0, :, 1x))', a
  wide = 0
  call assumed_shape(wide(6:1:-2, 2::2))
  print '(*(i0, :, 1x))', wide
  call assumed_size(3, 3, a)
  print '(*(i0, :, 1x))', a
  print '(i0)', automatic(100)

  v = 1
  call maybe(v)
  call maybe(v, [1, 2, 3, 4])
  call maybe(v(4:1:-1), v * 1, 2)
  print '(*(i0, :, 1x))', v

  allocate(empty(0), shifted(-2:1))
  !$acc parallel loop copy(empty, never) copyout(shifted)
  do i = lbound(shifted, 1), ubound(shifted, 1)
    shifted(i) = i + size(empty)
    if (allocated(never)) shifted(i) = never(i)
  end do
  print '(*(i0, :, 1x))', shifted

  points = point(1, 2)
  ys => points%y
  !$acc kernels
  do i = 1, 4
    ys(i) = ys(i) * i
  end do
  !$acc end kernels
  print '(*(f3.1, :, 1x))', points
end program
