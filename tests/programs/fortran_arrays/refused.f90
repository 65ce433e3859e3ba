! What device code cannot do with arrays and derived types is refused at its line.
module refused_routines
contains
  subroutine counts(n)
    !$acc routine seq
    integer :: n, calls = 0 ! error: saved variable 'calls'
    calls = calls + n
  end subroutine
end module

program refused
  implicit none
  type bag
    real, allocatable :: items(:)
  end type
  type(bag) :: one, other
  real :: a(10), b(12), m(10, 10)
  integer :: d
  !$acc kernels
  one = other ! error: allocate its components
  a = b ! error: shapes
  a = sum(m, d) ! error: must be a constant
  call random_number(a) ! error: 'random_number' is not supported
  !$acc end kernels
end program
