! Output from device code looks like gfortran's.
program output
  implicit none
  type point
    integer :: id
    real :: at(2)
  end type
  type(point) :: p = point(7, [0.5, -2.0])
  real :: x(9) = [1.0, 0.0, 123.456, 1e10, 0.05, -1.5e-20, 1e8, 999999999.0, 0.1]
  real(8) :: y(7) = [1d0, 0d0, 123.456d0, 1d20, 0.05d0, -1.5d-200, huge(1d0)]
  integer, parameter :: screen = 6
  character(6) :: word = 'abc'
  integer :: i, a(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])

  !$acc serial
  print *, 1, 2_1, -3_2, -huge(4_8), .true., 'a', '100%', 1, word, word(2:3), a(1, 1) > 1
  write (screen, *) x
  print *, y
  print *, cmplx(x(1), x(3)), cmplx(y(5), y(1), 8), p
  print *
  write (*, *) (i, a(:, i), i = 1, 3)
  print '(a, i4, i0, 2x, i5.3, l3, "it''s", z4)', 'n =', 12, -34, 5, .true., 255
  print '(3f9.3)', x
  print '(f0.2, 1x, f4.3, 1x, f3.0, 1x, f6.2)', 0.5, 0.25, 2.5, 99.999
  print '(2(e12.4, es12.3), d12.4, es14.3e3)', y(3:7), y(4)
  print '(*(g0, :, ","))', 3, x(3), y(3), word, .false.
  print '(1p, e12.3 / a2, a8)', x(3), word, word
  write (6, 10) a, x(3:5)
10 format (' a:', 6i2, (g12.4))
  !$acc end serial
end program
