module offers
  integer, parameter :: wide = 8, table(2, 2) = reshape([1, 2, 3, 4], [2, 2])
  complex(wide), parameter :: unit = (0.5, -1)
  character(*), parameter :: word = 'it''s'
  type cell
    real :: weight = 1.5
    integer, allocatable :: links(:)
  contains
    procedure :: doubled
  end type
  type pair
    logical :: is_set
    character(2) :: label(2)
  end type
  type(pair), parameter :: blank = pair(.true., 'ab')
  real :: first, second(0:3), same, scale
  common /shared/ first, second
  equivalence (same, second(1))
  !$acc declare create(scale)
  interface operator(.plus.)
    module procedure added
  end interface
  interface grow
    module procedure added
  end interface
contains
  pure real function doubled(self)
    class(cell), intent(in) :: self
    doubled = 2 * self%weight * scale
  end function
  elemental integer function added(a, b)
    integer, intent(in) :: a, b
    added = a + max(b, table(1, 2))
  end function
  subroutine fill(n, row, step)
    !$acc routine seq
    integer, value :: n
    real :: row(n + 1, *)
    real, optional :: step
    if (present(step)) row(n, 1) = step
  end subroutine
end module
