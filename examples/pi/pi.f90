! Computes pi as the integral of 4 / (1 + t^2) from 0 to 1. One construct is the whole port: the
! compiler finds that the loop is a sum and runs it in parallel.
!
!     gwfortran -acc -Minfo=accel pi.f90 -o pi && ./pi
program pi
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  integer(int64), parameter :: terms = 9223372036_int64
  integer(int64) :: i, start, finish, rate
  real(real64) :: total, t

  call system_clock(start, rate)

  total = 0
  !$acc kernels
  do i = 0, terms - 1
    t = (i + 0.05_real64) / terms
    total = total + 4 / (1 + t**2)
  end do
  !$acc end kernels

  call system_clock(finish)
  print '(a, f15.13)', 'pi = ', total / terms
  print '(a, f10.6, a)', 'Total time was ', real(finish - start, real64) / rate, ' seconds.'
end program pi
