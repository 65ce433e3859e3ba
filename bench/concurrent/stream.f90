! Triad and dot product with do concurrent, on assumed-shape arrays.
module stream
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, passes
    type(c_ptr) :: a, b, c
  end type

contains

  function triad_and_dot(factor, a, b, c) result(dot)
    real(dp), intent(in) :: factor, b(:), c(:)
    real(dp), intent(out) :: a(:)
    real(dp) :: dot
    integer :: i

    do concurrent (i = 1:size(a))
      a(i) = b(i) + factor * c(i)
    end do

    dot = 0
    do concurrent (i = 1:size(a)) reduce(+:dot)
      dot = dot + a(i) * b(i)
    end do
  end function

  function stream_solve(vectors, watch) result(total) bind(c)
    type(problem), intent(in) :: vectors
    type(c_ptr), value :: watch
    real(dp) :: total
    real(dp), pointer :: a(:), b(:), c(:)
    integer :: pass

    call c_f_pointer(vectors%a, a, [vectors%n])
    call c_f_pointer(vectors%b, b, [vectors%n])
    call c_f_pointer(vectors%c, c, [vectors%n])

    total = 0
    do while (next_repetition(watch))
      total = 0
      do pass = 1, vectors%passes
        total = total + triad_and_dot(real(pass, dp), a, b, c)
      end do
    end do
  end function
end module stream
