! Use statements, generic names and bindings. driver/fortran_modules.sh also builds each unit of this
! file by itself.
module kinds
  implicit none
  integer, parameter :: wp = kind(1d0)
  type :: pair
    integer :: left = 1, right(2) = 2
    character(2) :: tag = 'p'
  end type
  type(pair), parameter :: pairs(2) = [pair(3, [4, 5], 'a'''), pair(left=6)]
  real(wp), parameter :: weights(0:1, 2) = reshape([0.1_wp, -2.5e-300_wp, 1e300_wp, 0._wp], [2, 2])
  complex, parameter :: turn = (0.6, -0.8)
  character(*), parameter :: escaped = 'a\b' // achar(10) // char(200)
  real(wp) :: scale = 2
  real(wp), allocatable :: field(:)
  integer, bind(c, name='Bound_Count') :: count = 4
  integer(1) :: before
  real(wp) :: shared
  common /block/ before, shared
  !$acc declare copyin(scale, count) create(field, /block/)
  interface twice
    module procedure twice_whole
  end interface
contains
  elemental integer function twice_whole(n)
    integer, intent(in) :: n
    twice_whole = 2 * n
  end function

  real(wp) function stored(i)
    !$acc routine seq
    integer, value :: i
    stored = field(i) * scale + count + shared
  end function
end module

module vectors
  use kinds, only: wp, factor => scale, couple => pair, twice
  implicit none
  private
  public :: vector, twice, factor, couple, norm, ramp, set_bias, biased
  public :: operator(+), operator(-), operator(.dot.), operator(.eq.), operator(<), assignment(=)
  type :: secret
    real(wp) :: power = 2
  end type
  type :: vector
    real(wp) :: x = 0, y = 0
  contains
    procedure, non_overridable :: length_squared
    procedure, pass(self), non_overridable :: times
    generic :: operator(*) => times
  end type
  real(wp), parameter :: half = 0.5_wp
  real(wp) :: bias = 0
  !$acc declare create(bias)
  !$acc routine(biased) seq
  interface vector
    module procedure diagonal
  end interface
  interface twice
    module procedure twice_vector
  end interface
  interface root
    module procedure root_real, root_on_host
  end interface
  interface operator(+)
    module procedure add
  end interface
  interface operator(-)
    module procedure negate
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
  interface operator(==)
    module procedure same
  end interface
  interface operator(.lt.)
    module procedure shorter
  end interface
  interface assignment(=)
    module procedure fill
  end interface
contains
  pure type(vector) function diagonal(n)
    integer, intent(in) :: n
    diagonal%x = n
    diagonal%y = n
  end function

  pure type(vector) function twice_vector(v)
    type(vector), intent(in) :: v
    twice_vector = v + v
  end function

  pure type(vector) function add(a, b)
    type(vector), intent(in) :: a, b
    add = vector(a%x + b%x, a%y + b%y)
  end function

  pure type(vector) function negate(a)
    type(vector), intent(in) :: a
    negate = (-1._wp) * a
  end function

  pure real(wp) function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y
  end function

  pure logical function same(a, b)
    type(vector), intent(in) :: a, b
    same = a%x == b%x .and. a%y == b%y
  end function

  pure logical function shorter(a, b)
    type(vector), intent(in) :: a, b
    shorter = a%length_squared() < b%length_squared()
  end function

  pure subroutine fill(v, value)
    type(vector), intent(out) :: v
    real(wp), intent(in) :: value
    v%x = value
  end subroutine

  pure real(wp) function length_squared(self)
    class(vector), intent(in) :: self
    length_squared = self%x**2 + self%y**2
  end function

  pure type(vector) function times(number, self)
    real(wp), intent(in) :: number
    class(vector), intent(in) :: self
    times = vector(number * self%x, number * self%y)
  end function

  real(wp) function root_real(x)
    real(wp), intent(in) :: x
    type(secret) :: hidden
    root_real = sqrt(x) * half * hidden%power
  end function

  real(wp) function root_on_host(text)
    character(*), intent(in) :: text
    read (text, *) root_on_host
  end function

  real(wp) function norm(v)
    !$acc routine seq
    type(vector), intent(in) :: v
    norm = root(v .dot. v)
  end function

  pure function ramp(a, n) result(values)
    integer, intent(in) :: a(:), n
    integer :: values(size(a) + max(n, 1) - 1), i
    values = [(a(1) + i, i = 1, size(values))]
  end function

  subroutine set_bias(value)
    real(wp), intent(in) :: value
    bias = value
    !$acc update device(bias)
  end subroutine

  real(wp) function biased(x)
    real(wp), intent(in) :: x
    biased = x * factor + bias
  end function
end module

module separate
  implicit none
  private
  public :: add_up, tripled
  integer, parameter :: hidden = 5
  interface
    module subroutine add_up(a, n, total)
      integer, intent(in) :: n, a(n)
      integer, intent(out) :: total
    end subroutine
    pure module integer function tripled(n)
      !$acc routine seq
      integer, intent(in) :: n
    end function
  end interface
end module

submodule (separate) middle
  integer :: extra = 100
  interface
    module subroutine reset(total)
      !$acc routine seq
      integer, intent(out) :: total
    end subroutine
  end interface
end submodule

submodule (separate:middle) bodies
contains
  module procedure add_up
    integer :: i
    !$acc serial copyout(total)
    call reset(total)
    !$acc end serial
    !$acc parallel loop reduction(+:total)
    do i = 1, n
      total = total + tripled(a(i)) * hidden + extra
    end do
  end procedure

  module subroutine reset(total)
    integer, intent(out) :: total
    total = 0
  end subroutine

  module procedure tripled
    tripled = 3 * n
  end procedure
end submodule

program modules
  use kinds, values => field, turned => turn
  use vectors
  use separate
  implicit none
  real(wp) :: found(14), expected(14), field
  integer :: total, numbers(2) = [1, 2]
  type(couple) :: mine

  allocate (values(2:3))
  values = [10, 20]
  shared = 0.5
  field = 7
  !$acc update device(values, shared)
  call set_bias(0.25_wp)
  call compute(expected)
  !$acc serial copyout(found)
  call compute(found)
  !$acc end serial
  if (any(found /= expected)) error stop 1
  if (found(5) /= 44.5 .or. found(8) /= 5 .or. found(13) /= 14.25) error stop 2
  call add_up(numbers, 2, total)
  if (total /= 245) error stop 3
  print *, 'ok'
contains
  subroutine compute(results)
    real(wp) :: results(14)
    type(vector) :: v, w
    type(pair) :: local
    results(1) = pairs(numbers(1))%right(2) + pairs(2)%right(1) + ichar(pairs(1)%tag(2:2))
    results(2) = weights(numbers(1), 1)
    results(3) = weights(0, 1) + aimag(turned)
    results(4) = len(escaped) + ichar(escaped(2:2)) + ichar(escaped(4:4)) * ichar(escaped(5:5))
    results(5) = stored(3)
    results(6) = values(2) + field + factor + scale
    local = mine
    results(7) = twice(local%left) + local%right(2)
    v = vector(3._wp, 4._wp)
    results(8) = norm(v)
    w = twice(v) + (-vector(1))
    results(9) = w .dot. (2._wp * v)
    results(10) = merge(1, 0, v == v) + merge(2, 0, w < v) + merge(4, 0, v .lt. w)
    w = 6._wp
    results(11) = w%length_squared()
    results(12) = sum(ramp(numbers, 2))
    results(13) = biased(field)
    results(14) = tripled(numbers(2))
  end subroutine
end program
