! Laplace, step 2 of 3: `kernels` on the two loop nests. The compiler finds the parallel loops, the
! reduction and the arrays to copy, but the copies belong to each region, inside the sweep loop.
!
!     gwfortran -acc -Minfo=accel laplace_kernels.f90 -o laplace && ./laplace
program laplace
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer, parameter :: rows = 1000, columns = 1000, max_sweeps = 4000
  real(dp), parameter :: tolerance = 0.01_dp
  real(dp), allocatable :: temperature(:, :), previous(:, :)
  real(dp) :: change
  integer :: i, j, sweep
  integer(8) :: start, finish, rate

  call system_clock(start, rate)
  allocate (temperature(0:rows + 1, 0:columns + 1), previous(0:rows + 1, 0:columns + 1))
  call initialize()
  sweep = 0
  change = 100

  do while (change > tolerance .and. sweep < max_sweeps)
    !$acc kernels
    do j = 1, columns
      do i = 1, rows
        temperature(i, j) = 0.25_dp * (previous(i + 1, j) + previous(i - 1, j) + &
                                       previous(i, j + 1) + previous(i, j - 1))
      end do
    end do
    !$acc end kernels

    change = 0
    !$acc kernels
    do j = 1, columns
      do i = 1, rows
        change = max(abs(temperature(i, j) - previous(i, j)), change)
        previous(i, j) = temperature(i, j)
      end do
    end do
    !$acc end kernels

    sweep = sweep + 1
    if (mod(sweep, 100) == 0) then
      call show_progress()
    end if
  end do

  call system_clock(finish)
  print '(a, i0, a, f8.6, a, f0.2, a)', 'After ', sweep, ' sweeps the largest change was ', &
    change, ' and the corner cell is ', previous(rows, columns), '.'
  print '(a, f10.6, a)', 'Total time was ', real(finish - start, dp) / rate, ' seconds.'

contains

  ! The plate starts at zero. The right and bottom edges rise linearly to 100 and never change.
  subroutine initialize()
    integer :: k

    previous = 0
    previous(:, columns + 1) = [(100.0_dp / rows * k, k=0, rows + 1)]
    previous(rows + 1, :) = [(100.0_dp / columns * k, k=0, columns + 1)]
  end subroutine

  subroutine show_progress()
    integer :: k

    print '("sweep ", i4, ":", *("  (", i0, ",", i0, ") ", f5.2, :))', sweep, &
      (k, k, temperature(k, k), k=rows - 5, rows)
  end subroutine
end program laplace
