! Routines reach the variables of modules and common blocks, and share them with the construct
! where a clause or a directive says so.
! remark: 'loose' is firstprivate here
! no-remark: 'declared' is firstprivate
! no-remark: 'copied' is firstprivate
module state
  integer :: loose = 1, copied = 1, declared = 1, table(2) = 0
  !$acc declare copyin(declared)
contains
  integer function weighed()
    common /weights/ scale, shift
    integer :: scale, shift
    copied = copied + 1
    weighed = scale * (declared + table(1)) + shift
  end function

  integer function seen()
    seen = loose
  end function
end module

program statics
  use state
  implicit none
  integer :: r(3), scale, shift
  common /weights/ scale, shift
  scale = 2; shift = 1000
  !$acc serial copy(copied)
  loose = 5; copied = 6; declared = 7; table(1) = 10
  r(1) = weighed()
  r(2) = copied
  r(3) = seen()
  !$acc end serial
  print *, r(1:2), copied
end program
