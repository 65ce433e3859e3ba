! The sparse matrix-vector product with do concurrent, on explicit-shape arrays that count from 0.
module sparse
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: rows, products
    type(c_ptr) :: row_start, column, values, x, y
  end type

contains

  subroutine multiply(rows, nonzeros, row_start, column, values, x, y)
    integer, intent(in) :: rows, nonzeros, row_start(0:rows), column(0:nonzeros - 1)
    real(dp), intent(in) :: values(0:nonzeros - 1), x(0:rows - 1)
    real(dp), intent(out) :: y(0:rows - 1)
    real(dp) :: total
    integer :: row, k

    do concurrent (row = 0:rows - 1)
      total = 0
      do concurrent (k = row_start(row):row_start(row + 1) - 1) reduce(+:total)
        total = total + values(k) * x(column(k))
      end do
      y(row) = total
    end do
  end subroutine

  subroutine sparse_solve(matrix, watch) bind(c)
    type(problem), intent(in) :: matrix
    type(c_ptr), value :: watch
    integer, pointer, contiguous :: row_start(:), column(:)
    real(dp), pointer, contiguous :: values(:), x(:), y(:)
    integer :: rows, nonzeros, pass

    rows = matrix%rows
    call c_f_pointer(matrix%row_start, row_start, [rows + 1])
    nonzeros = row_start(rows + 1)
    call c_f_pointer(matrix%column, column, [nonzeros])
    call c_f_pointer(matrix%values, values, [nonzeros])
    call c_f_pointer(matrix%x, x, [rows])
    call c_f_pointer(matrix%y, y, [rows])

    do while (next_repetition(watch))
      do pass = 1, matrix%products
        call multiply(rows, nonzeros, row_start, column, values, x, y)
      end do
    end do
  end subroutine
end module sparse
