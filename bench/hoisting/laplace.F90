! Laplace with its progress report, under bare `kernels`. With DATA_REGION the program moves the
! data itself, and as little as it can; without, hoisting does. Prints the best time last.
program laplace
  implicit none
  integer, parameter :: dp = kind(1d0), n = 1000, repetitions = 4, expected_sweeps = 3372
  real(dp), allocatable :: next(:, :), previous(:, :)
  real(dp) :: best, start
  integer :: repetition, sweeps, k

  interface
    function seconds_now() bind(c)
      use iso_c_binding
      real(c_double) :: seconds_now
    end function
  end interface

  allocate (next(0:n + 1, 0:n + 1), previous(0:n + 1, 0:n + 1))
  best = huge(best)
  do repetition = 1, repetitions
    previous = 0
    previous(:, n + 1) = [(100.0_dp / n * k, k=0, n + 1)]
    previous(n + 1, :) = [(100.0_dp / n * k, k=0, n + 1)]
    start = seconds_now()
    call solve(sweeps)
    best = min(best, seconds_now() - start)
    if (sweeps /= expected_sweeps .or. abs(previous(n, n) - 99.87_dp) > 0.005_dp) &
      error stop 'wrong result'
  end do
  print '(f8.6)', best

contains

  subroutine show_progress(sweep)
    integer, intent(in) :: sweep
    integer :: i

    print '("sweep ", i4, ":", 6f6.2)', sweep, (next(i, i), i=n - 5, n)
  end subroutine

  subroutine solve(sweep)
    integer, intent(out) :: sweep
    real(dp) :: change
    integer :: i, j

    sweep = 0
    change = 100
#ifdef DATA_REGION
    !$acc data copy(previous) create(next)
#endif
    do while (change > 0.01_dp)
      !$acc kernels
      do j = 1, n
        do i = 1, n
          next(i, j) = 0.25_dp * (previous(i, j + 1) + previous(i, j - 1) + previous(i + 1, j) + &
                                  previous(i - 1, j))
        end do
      end do
      !$acc end kernels
      change = 0
      !$acc kernels
      do j = 1, n
        do i = 1, n
          change = max(abs(next(i, j) - previous(i, j)), change)
          previous(i, j) = next(i, j)
        end do
      end do
      !$acc end kernels
      sweep = sweep + 1
      if (mod(sweep, 100) == 0) then
#ifdef DATA_REGION
        !$acc update self(next(:, n - 5:n))
#endif
        call show_progress(sweep)
      end if
    end do
#ifdef DATA_REGION
    !$acc end data
#endif
  end subroutine
end program laplace
