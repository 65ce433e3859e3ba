! Laplace with do concurrent, on a module's allocatable arrays.
module laplace
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, max_sweeps
    real(dp) :: tolerance
    type(c_ptr) :: previous, next
    integer(c_int) :: sweeps
    real(dp) :: change
  end type

  interface
    subroutine laplace_reset(plate) bind(c)
      import :: problem
      type(problem), intent(in) :: plate
    end subroutine
  end interface

  real(dp), allocatable :: previous(:, :), next(:, :)

contains

  function sweep(n) result(change)
    integer, intent(in) :: n
    real(dp) :: change
    integer :: i, j

    do concurrent (j = 1:n, i = 1:n)
      next(i, j) = 0.25_dp * (previous(i, j + 1) + previous(i, j - 1) + previous(i + 1, j) + &
                              previous(i - 1, j))
    end do

    change = 0
    do concurrent (j = 1:n, i = 1:n) reduce(max:change)
      change = max(abs(next(i, j) - previous(i, j)), change)
      previous(i, j) = next(i, j)
    end do
  end function

  subroutine laplace_solve(plate, watch) bind(c)
    type(problem), intent(inout) :: plate
    type(c_ptr), value :: watch
    real(dp), pointer :: cells(:, :)
    integer :: n, i, j

    n = plate%n
    call c_f_pointer(plate%previous, cells, [n + 2, n + 2])
    allocate (previous(0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1))
    call laplace_reset(plate)

    do while (next_repetition(watch))
      do concurrent (j = 0:n + 1, i = 0:n + 1)
        previous(i, j) = cells(i + 1, j + 1)
      end do
      call restart_repetition(watch)
      plate%sweeps = 0
      do
        plate%change = sweep(n)
        plate%sweeps = plate%sweeps + 1
        if (plate%change <= plate%tolerance .or. plate%sweeps >= plate%max_sweeps) exit
      end do
    end do

    cells(:, :) = previous
    deallocate (previous, next)
  end subroutine
end module laplace
