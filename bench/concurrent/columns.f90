! Column physics with do concurrent: each column has its own automatic work arrays.
module column_physics
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: columns, levels, passes
    type(c_ptr) :: shear, temperature, mixed
  end type

contains

  subroutine mix(columns, levels, shear, temperature, mixed)
    integer, intent(in) :: columns, levels
    real(dp), intent(in) :: shear(columns, levels), temperature(columns, levels)
    real(dp), intent(out) :: mixed(columns, levels)
    real(dp) :: mixing(levels + 1), upper(levels), solution(levels), lapse, pivot
    integer :: i, k

    do concurrent (i = 1:columns) local(mixing, upper, solution)
      mixing(1) = 0
      do k = 2, levels
        lapse = temperature(i, k) - temperature(i, k - 1)
        mixing(k) = shear(i, k) / (1 + lapse**2)
      end do
      mixing(levels + 1) = 0

      upper(1) = mixing(2) / (1 + mixing(2))
      solution(1) = temperature(i, 1) / (1 + mixing(2))
      do k = 2, levels
        pivot = 1 / (1 + mixing(k + 1) + mixing(k) * (1 - upper(k - 1)))
        upper(k) = mixing(k + 1) * pivot
        solution(k) = (temperature(i, k) + mixing(k) * solution(k - 1)) * pivot
      end do

      do k = levels - 1, 1, -1
        solution(k) = solution(k) + upper(k) * solution(k + 1)
      end do
      do k = 1, levels
        mixed(i, k) = solution(k)
      end do
    end do
  end subroutine

  subroutine columns_solve(air, watch) bind(c)
    type(problem), intent(in) :: air
    type(c_ptr), value :: watch
    real(dp), pointer, contiguous :: shear(:, :), temperature(:, :), mixed(:, :)
    integer :: pass

    call c_f_pointer(air%shear, shear, [air%columns, air%levels])
    call c_f_pointer(air%temperature, temperature, [air%columns, air%levels])
    call c_f_pointer(air%mixed, mixed, [air%columns, air%levels])

    do while (next_repetition(watch))
      do pass = 1, air%passes
        call mix(air%columns, air%levels, shear, temperature, mixed)
      end do
    end do
  end subroutine
end module column_physics
