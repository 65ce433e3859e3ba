! Bounds whose extent does not fit in 64 bits.
subroutine huge_bounds(a)
  real :: a(-huge(1_8):huge(1_8)) ! error: bounds must lie between
  !$acc kernels
  a(1) = 0
  !$acc end kernels
end subroutine
