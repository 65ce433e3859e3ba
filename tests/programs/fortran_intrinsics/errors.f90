! A wrong expression in a region is refused at its line, with the cause.
module shapes
  implicit none
  type cell
    real :: mass
  contains
    procedure :: weight
  end type
  interface pick
    module procedure weight_of
  end interface
contains
  real function weight(self)
    class(cell), intent(in) :: self
    weight = self%mass
  end function
  real function weight_of(x, n)
    real, intent(in) :: x
    integer, intent(in) :: n
    weight_of = x * n
  end function
end module

subroutine errors(a, b, c, any_cell, x, n)
  use shapes
  implicit none
  real :: a(4), b(4, 5), x
  integer :: n
  type(cell) :: c
  class(cell) :: any_cell
  !$acc serial
  x = unknown + 1 ! error: unknown
  x = b(1) ! error: 'b' has rank 2, but 1 subscript
  x = sum(a + b) ! error: 'a' has rank 1, but 'b' has rank 2
  x = sum(a + b(1, :)) ! error: differ in shape
  x = x(1:2) ! error: 'x' is not an array
  x = c%volume ! error: has no component 'volume'
  x = x + .true. ! error: the operator + is not defined for real(4) and logical(4)
  x = sqrt(n) ! error: the argument 'x' of 'sqrt' cannot be integer(4)
  x = sqrt(x, x) ! error: too many arguments for 'sqrt'
  x = mod(x) ! error: the argument 'p' of 'mod' is missing
  x = abs(value=x) ! error: 'abs' has no argument 'value'
  x = size(a, 2) ! error: 'a' has no dimension 2
  x = real(n, 3) ! error: kind 3 is not supported
  n = 1 / (2 - 2) ! error: division by zero
  n = 10**100 ! error: overflows integer(4)
  x = weight_of(x, x) ! error: the argument 'n' of 'weight_of' is integer(4), but 'x' is real(4)
  x = weight_of(x) ! error: the argument 'n' of 'weight_of' is missing
  x = pick(n, n) ! error: the generic 'pick' has no procedure for the arguments
  c = cell() ! error: the component 'mass' of 'cell' is given no value
  x = sum([1, 2.0]) ! error: in an array constructor of integer(4)
  call random_number(x) ! error: the intrinsic 'random_number' is not supported in device code
  x = rand() ! error: the intrinsic 'rand' is not supported in device code
  !$acc end serial
  !$acc serial
  x = any_cell%weight() ! error: dynamic type
  !$acc end serial
end subroutine
