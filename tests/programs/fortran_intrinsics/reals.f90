! The intrinsics of real and complex numbers, and powers, give what gfortran gives.
module reals4
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: k = 4
  include 'parts/reals.inc'
end module

module reals8
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: k = 8
  include 'parts/reals.inc'
end module

program reals
  use reals4, only: check4 => check
  use reals8, only: check8 => check
  call check4()
  call check8()
end program
