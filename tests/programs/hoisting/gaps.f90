! Associate names and pointers whose elements have gaps, which gfortran takes for contiguous.
program gaps
  implicit none
  integer, parameter :: n = 3000
  type pair
    real(8) :: x, y
  end type
  type owner
    real(8), pointer :: view(:)
    real(8), allocatable :: values(:)
  end type
  type(owner) :: holder
  type(pair), target :: pairs(n)
  real(8), pointer :: xs(:)
  real(8) :: line(n), grid(100, 100), total
  integer :: i, j, step

  line = 0
  total = 0
  do step = 1, 5
    associate (thirds => line(1:n:3), backwards => line(n:1:-1))
      !$acc parallel loop
      do i = 1, n
        line(i) = line(i) + 1
      end do
      total = total + sum(thirds)
      thirds = 1
      total = total + sum(backwards)
    end associate
  end do
  print '(2f10.0)', total, sum(line)

  grid = 0
  do step = 1, 5
    associate (edge => grid(1, :), inside => grid(2:50, 2:99))
      !$acc parallel loop collapse(2)
      do j = 1, 100
        do i = 1, 100
          grid(i, j) = grid(i, j) + 1
        end do
      end do
      edge = 0
      inside = 2 * inside
    end associate
  end do
  print '(f10.0)', sum(grid)

  pairs = pair(0, 0)
  xs => pairs%x
  total = 0
  do step = 1, 5
    !$acc parallel loop
    do i = 1, n
      pairs(i)%x = pairs(i)%x + 1
    end do
    total = total + sum(xs)
    xs = 2 * xs
  end do
  print '(2f10.0)', total, sum(pairs%x)

  do step = 1, 5
    call raise(xs)
  end do
  print '(f10.0)', sum(pairs%x)

  ! These are contiguous, but gfortran passes copies of them, as they have pointed at components.
  allocate (xs(n), holder%values(n), source=0d0)
  holder%view => pairs%y
  do step = 1, 5
    call raise(xs)
  end do
  do step = 1, 5
    call raise(holder%values)
  end do
  do step = 1, 5
    call raise(holder%values(2:9))
  end do
  print '(2f10.0)', sum(xs), sum(holder%values)
contains
  subroutine raise(values)
    real(8) :: values(:)
    integer :: k
    !$acc parallel loop
    do k = 1, size(values)
      values(k) = values(k) + 1
    end do
  end subroutine
end program
