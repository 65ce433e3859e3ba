! A histogram with do concurrent. The language has no atomic update, so that is a directive.
module histogram
  use harness
  implicit none

  type, bind(c) :: problem
    integer(c_int) :: n, bins, passes
    type(c_ptr) :: samples, counts
  end type

contains

  subroutine count_samples(n, bins, samples, counts)
    integer, intent(in) :: n, bins
    real(sp), intent(in) :: samples(n)
    integer, intent(out) :: counts(bins)
    integer :: i, bin

    do concurrent (bin = 1:bins)
      counts(bin) = 0
    end do
    do concurrent (i = 1:n)
      bin = 1 + int(samples(i) * bins)
      !$acc atomic update
      counts(bin) = counts(bin) + 1
    end do
  end subroutine

  subroutine histogram_solve(tally, watch) bind(c)
    type(problem), intent(in) :: tally
    type(c_ptr), value :: watch
    real(sp), pointer, contiguous :: samples(:)
    integer(c_int), pointer, contiguous :: counts(:)
    integer :: pass

    call c_f_pointer(tally%samples, samples, [tally%n])
    call c_f_pointer(tally%counts, counts, [tally%bins])

    do while (next_repetition(watch))
      do pass = 1, tally%passes
        call count_samples(tally%n, tally%bins, samples, counts)
      end do
    end do
  end subroutine
end module histogram
