! A transpose with do concurrent, on assumed-shape arrays.
module matrix_transpose
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: rows, columns, passes
    type(c_ptr) :: in, out
  end type

contains

  subroutine turn(old, new)
    real(dp), intent(in) :: old(:, :)
    real(dp), intent(out) :: new(:, :)
    integer :: i, j

    do concurrent (i = 1:size(old, 1), j = 1:size(old, 2))
      new(j, i) = old(i, j)
    end do
  end subroutine

  subroutine transpose_solve(matrix, watch) bind(c)
    type(problem), intent(in) :: matrix
    type(c_ptr), value :: watch
    real(dp), pointer :: old(:, :), new(:, :)
    integer :: pass

    call c_f_pointer(matrix%in, old, [matrix%columns, matrix%rows])
    call c_f_pointer(matrix%out, new, [matrix%rows, matrix%columns])

    do while (next_repetition(watch))
      do pass = 1, matrix%passes
        call turn(old, new)
      end do
    end do
  end subroutine
end module matrix_transpose
