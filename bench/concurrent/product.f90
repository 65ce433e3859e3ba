! A matrix product with do concurrent.
module matrix_product
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, passes
    type(c_ptr) :: a, b, c
  end type

contains

  subroutine multiply(n, a, b, c)
    integer, intent(in) :: n
    real(dp), intent(in) :: a(n, n), b(n, n)
    real(dp), intent(out) :: c(n, n)
    real(dp) :: total
    integer :: i, j, k

    do concurrent (j = 1:n, i = 1:n)
      total = 0
      do concurrent (k = 1:n) reduce(+:total)
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end subroutine

  subroutine product_solve(matrices, watch) bind(c)
    type(problem), intent(in) :: matrices
    type(c_ptr), value :: watch
    real(dp), pointer, contiguous :: a(:, :), b(:, :), c(:, :)
    integer :: pass

    call c_f_pointer(matrices%a, a, [matrices%n, matrices%n])
    call c_f_pointer(matrices%b, b, [matrices%n, matrices%n])
    call c_f_pointer(matrices%c, c, [matrices%n, matrices%n])

    do while (next_repetition(watch))
      do pass = 1, matrices%passes
        ! C's matrices are the transposes of these, so the factors change places.
        call multiply(matrices%n, b, a, c)
      end do
    end do
  end subroutine
end module matrix_product
