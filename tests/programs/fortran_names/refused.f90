! A name that cannot be worked out is refused where it is declared or used, and never guessed.
module circular
  integer, parameter :: first = second + 1
  integer, parameter :: second = first ! error: the value of 'first' cannot be worked out
  type :: nested ! error: the declaration of 'nested' depends on itself
    type(nested) :: inner
  end type
  integer, private :: hidden
contains
  subroutine outer
    entry other
  end subroutine
end module

subroutine uses(a)
  use circular
  use circular, only: lost ! error: the module 'circular' has no 'lost'
  implicit none
  real :: a(4)
  real(16) :: long
  real(3) :: odd ! error: there is no real of kind 3
  type(nested) :: box
  !$acc serial
  a(1) = first
  a(1) = hidden ! error: 'hidden' is not declared
  a(1) = lost
  a(1) = odd
  a(1) = long ! error: real(16) is not supported
  box%inner = box
  call other ! error: 'other' is an entry
  !$acc end serial
  !$acc update self(/nowhere/) ! error: there is no common block /nowhere/
end subroutine
