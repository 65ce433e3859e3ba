! Many small loops with do concurrent, on allocatable arrays.
module launches
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, regions
    type(c_ptr) :: x, y
  end type

contains

  subroutine launches_solve(vectors, watch) bind(c)
    type(problem), intent(in) :: vectors
    type(c_ptr), value :: watch
    real(dp), pointer :: increments(:), totals(:)
    real(dp), allocatable :: x(:), y(:)
    integer :: n, region, i

    n = vectors%n
    call c_f_pointer(vectors%x, increments, [n])
    call c_f_pointer(vectors%y, totals, [n])
    allocate (x, source=increments)
    allocate (y, source=totals)

    do while (next_repetition(watch))
      do region = 1, vectors%regions
        do concurrent (i = 1:n)
          y(i) = y(i) + x(i)
        end do
      end do
    end do
    totals(:) = y
  end subroutine
end module launches
