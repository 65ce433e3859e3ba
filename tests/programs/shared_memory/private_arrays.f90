! Private arrays of run-time size: one lies across a warp, and one that a routine gets stays whole.
program private_arrays
  implicit none
  integer, parameter :: columns = 333
  integer :: totals(columns), i

  call integrate(7)
  print *, all(totals == [(84 * i + 28, i = 1, columns)])
contains
  subroutine integrate(levels)
    integer, intent(in) :: levels
    integer :: sums(0:levels, 2), whole(levels), i, k

    !$acc parallel loop gang vector private(sums, whole)
    do i = 1, columns
      sums(0, :) = 0
      do k = 1, levels
        sums(k, 1) = sums(k - 1, 1) + i
        sums(k, 2) = sums(k - 1, 2) + sums(k, 1)
      end do
      call count_up(whole, levels)
      totals(i) = sums(levels, 2) * 3 + sum(whole)
    end do
  end subroutine

  recursive subroutine count_up(values, n)
    !$acc routine seq
    integer, intent(in) :: n
    integer, intent(out) :: values(n)
    integer :: k

    do k = 1, n
      values(k) = k
    end do
  end subroutine
end program
