! Every way of passing an argument, and every kind of result.
module ways
  implicit none
  type pair
    integer :: first = 3, second = 4
  contains
    procedure, non_overridable :: product => pair_product
  end type
  type, extends(pair) :: triple
    integer :: third = 5
  end type
  interface twice
    module procedure twice_integer, twice_real
  end interface
contains
  integer function pair_product(this)
    class(pair), intent(in) :: this
    pair_product = this%first * this%second
  end function

  elemental integer function twice_integer(x)
    integer, intent(in) :: x
    twice_integer = 2 * x
  end function

  elemental real function twice_real(x)
    real, intent(in) :: x
    twice_real = 2 * x
  end function

  elemental subroutine bump(x, by)
    integer, intent(inout) :: x
    integer, intent(in), optional :: by
    x = x + 1
    if (present(by)) x = x + by
  end subroutine

  integer function options(a, b, c, d) result(total)
    integer, value :: a
    integer, optional :: b, c(:)
    integer, value, optional :: d
    a = a + 1
    total = a
    if (present(d)) then
      d = d * 1000
      total = total + d
    end if
    if (present(c)) total = total + 100 * sum(c)
    call bump(total, b)
  end function

  integer function shaped(x, low)
    integer, intent(in) :: low, x(low:, :)
    shaped = x(low, 1) + 10 * x(ubound(x, 1), size(x, 2)) + lbound(x, 1)
  end function

  subroutine explicit(x, n)
    integer :: n, x(0:n - 1), i
    do i = 0, n - 1
      x(i) = x(i) + i
    end do
    n = n + 0 * x(0)
  end subroutine

  subroutine forward(x)
    integer :: x(:), n
    n = size(x)
    call explicit(x, n)
  end subroutine

  integer function bounded(x, p)
    integer, allocatable, intent(in) :: x(:)
    integer, pointer, intent(in) :: p(:)
    bounded = -1
    if (allocated(x) .and. associated(p)) bounded = x(lbound(x, 1)) + lbound(x, 1) + p(2)
  end function

  subroutine aim(p, x)
    integer, pointer :: p(:)
    integer, target :: x(:)
    p => x(2::2)
  end subroutine

  integer function every_other(x)
    integer, target :: x(:)
    integer, pointer :: p(:)
    call aim(p, x)
    every_other = sum(p)
  end function

  function ramp(n, x) result(r)
    integer, intent(in) :: n, x(:)
    integer :: r(n + size(x)), i
    r = [(i, i = 1, n), x]
  end function

  function label(word, n)
    character(*), intent(in) :: word
    integer, intent(in) :: n
    character(len(word) + 1) :: label
    label = word // achar(iachar('0') + n)
  end function

  type(pair) function swapped(p)
    type(pair), intent(in) :: p
    swapped = pair(p%second, p%first)
  end function

  subroutine reset(p)
    type(pair), intent(out) :: p
    p%second = 9
  end subroutine

  recursive integer function fibonacci(n) result(f)
    integer, intent(in) :: n
    f = n
    if (n < 2) return
    f = fibonacci(n - 1) + fibonacci(n - 2)
  end function

  integer function locals(n)
    integer, intent(in) :: n
    integer, parameter :: primes(4) = [2, 3, 5, 7]
    integer :: weights(2) = [10, 20], work(n), i
    do i = 1, n
      work(i) = primes(mod(i, 4) + 1) * weights(mod(i, 2) + 1)
    end do
    locals = sum(work)
  end function

  logical function is_even(n, flips)
    integer :: n
    logical, intent(in) :: flips
    is_even = mod(n, 2) == 0 .neqv. flips
  end function
end module

program arguments
  use ways
  implicit none
  integer, parameter :: n = 6
  integer, target :: m(n, n), v(n)
  integer :: r(14, n), i, k
  integer, allocatable :: h(:)
  integer, pointer :: p(:)
  type(pair) :: s
  type(triple) :: t

  m = reshape([(i, i = 1, n * n)], [n, n])
  v = [(i * i, i = 1, n)]
  allocate (h(-2:2), source=8)
  p => v
  !$acc parallel loop private(s, k)
  do i = 1, n
    k = i
    r(1, i) = options(k) + options(k, d=2, b=i) + options(1, c=m(i, :))
    r(2, i) = k + shaped(m(i:1:-1, 2:4), -1)
    r(3, i) = bounded(h, p) + every_other(m(:, i))
    r(4, i) = sum(ramp(i, v(1:2)) * 2)
    r(5, i) = index(label('ab', i), '3') + len(label('abc', i))
    s = swapped(pair(i, 2))
    r(6, i) = s%product() + 100 * s%first + t%product()
    call reset(s)
    r(7, i) = s%first + s%second
    r(8, i) = fibonacci(i + 4)
    r(9, i) = locals(i)
    r(10, i) = merge(1, 0, is_even(i, i > 3)) + nint(twice(0.5 * i))
    r(11:14, i) = twice(v(1:4))
    call bump(r(11:14:2, i), i)
  end do
  print '(14i6)', r

  !$acc parallel loop private(k)
  do i = 1, n
    k = 3
    call explicit(m(2, i), k)
    call forward(m(:, i))
  end do
  !$acc parallel loop private(k)
  do i = 1, n
    k = 3
    call explicit(m(i, 1::2), k)
    call forward(m(i, :))
  end do
  print '(6i4)', m
end program
