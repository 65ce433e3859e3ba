! The 3-D heat equation with do concurrent, on assumed-shape arrays.
module heat
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: nx, ny, nz, steps
    real(dp) :: rate
    type(c_ptr) :: field, spare
  end type

contains

  subroutine step(rate, old, new)
    real(dp), intent(in) :: rate, old(:, :, :)
    real(dp), intent(inout) :: new(:, :, :)
    integer :: i, j, k

    do concurrent (k = 2:size(old, 3) - 1, j = 2:size(old, 2) - 1, i = 2:size(old, 1) - 1)
      new(i, j, k) = old(i, j, k) + rate * (old(i - 1, j, k) + old(i + 1, j, k) + &
                                            old(i, j - 1, k) + old(i, j + 1, k) + &
                                            old(i, j, k - 1) + old(i, j, k + 1) - &
                                            6 * old(i, j, k))
    end do
  end subroutine

  subroutine heat_solve(box, watch) bind(c)
    type(problem), intent(in) :: box
    type(c_ptr), value :: watch
    real(dp), pointer :: field(:, :, :), spare(:, :, :)
    integer :: pair

    call c_f_pointer(box%field, field, [box%nx, box%ny, box%nz])
    call c_f_pointer(box%spare, spare, [box%nx, box%ny, box%nz])

    do while (next_repetition(watch))
      do pair = 1, box%steps / 2
        call step(box%rate, field, spare)
        call step(box%rate, spare, field)
      end do
    end do
  end subroutine
end module heat
