! The numeric and bit intrinsics of each integer kind give what gfortran gives, at the edges too.
module integers1
  implicit none
  integer, parameter :: k = 1
  include 'parts/integers.inc'
end module

module integers2
  implicit none
  integer, parameter :: k = 2
  include 'parts/integers.inc'
end module

module integers4
  implicit none
  integer, parameter :: k = 4
  include 'parts/integers.inc'
end module

module integers8
  implicit none
  integer, parameter :: k = 8
  include 'parts/integers.inc'
end module

program integers
  use integers1, only: check1 => check
  use integers2, only: check2 => check
  use integers4, only: check4 => check
  use integers8, only: check8 => check
  call check1()
  call check2()
  call check4()
  call check8()
end program
