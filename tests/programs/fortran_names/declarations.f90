! Constants and types from every kind of declaration are the same on a device as on the host.
program declarations
  use, intrinsic :: iso_fortran_env, only: wide => int64, real64, real_kinds
  use, intrinsic :: iso_c_binding
  use, intrinsic :: ieee_arithmetic
  implicit double precision (d), integer(wide) (w), logical (l)
  parameter (third = 1. / 3, dthird = 1d0 / 3, wlarge = 2_wide**40, ltrue = .true.)
  real(real64), parameter :: big = huge(big), small = epsilon(small)
  integer, parameter :: table(-1:*) = [(i * i, i = 1, 5)], own = kind(own)
  character(*), parameter :: word = 'gang' // c_null_char
  character short*2, names(2)*3
  complex*16 z
  integer*2 half
  dimension grid(0:2, 2)
  enum, bind(c)
    enumerator :: red, green = 5, blue
    enumerator last
  end enum
  real(8) :: found(20), expected(20)
  cube(x) = x**3 + offset
  nearest_even(n) = n + mod(n, 2)

  offset = 0.5
  grid = reshape([1, 2, 3, 4, 5, 6], [3, 2])
  z = (1d0, dthird)
  half = 300
  short = 'ab'
  names = ['one', 'two']
  call compute(expected)
  !$acc serial copyout(found)
  call compute(found)
  !$acc end serial
  if (any(found /= expected)) error stop 1
  if (found(7) /= 5 + 6 + 7 .or. found(12) /= 8.5 .or. found(19) /= 1) error stop 2
  print *, 'ok'
contains
  subroutine compute(values)
    real(8) :: values(20)
    values(1:6) = [real(8) :: third, dthird, wlarge, merge(1, 0, ltrue), big, small]
    values(7) = red + green + blue + last
    values(8) = table(half / 100) + lbound(table, 1) + own
    values(9) = len(word) + ichar(word(5:5)) + len(short) + len(names) + ichar(names(2)(2:2))
    values(10) = aimag(z)
    values(11) = grid(0, 2) + kind(half)
    values(12) = cube(2.)
    values(13) = nearest_even(int(half) + 1)
    values(14) = c_int + c_long + c_size_t + c_double + c_bool + c_long_double + c_int_fast16_t
    values(15) = sum(real_kinds)
    values(16) = merge(1, 0, ieee_is_nan(offset)) + merge(2, 0, ieee_is_finite(offset))
    values(17) = c_sizeof(z)
    block
      integer(1) :: half
      half = 7
      values(18) = half + kind(half)
    end block
    associate (column => grid(:, 1), twice => 2 * offset)
      values(19) = column(1) * twice
    end associate
    values(20) = ichar(short(2:2))
  end subroutine
end program
