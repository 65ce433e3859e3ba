! Each reference finds the procedure that gfortran finds: generics by type, kind and rank, operators,
! bindings, keywords, and names that hide or extend intrinsics.
module library
  implicit none
  type vector
    real :: x = 0, y = 0
  contains
    procedure :: length
    procedure, pass(self) :: scaled_by
    procedure, nopass :: dimensions
    procedure, private :: plus, shift_real, shift_integer
    generic :: operator(+) => plus
    generic :: operator(*) => scaled_by
    generic :: shift => shift_real, shift_integer
  end type
  type, extends(vector) :: taxicab
  contains
    procedure :: length => taxicab_length
  end type
  interface vector
    module procedure diagonal
  end interface
  interface which
    module procedure of_any_real, of_real_vector, of_double, of_integer
  end interface
  interface abs
    module procedure length_of
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
  interface operator(==)
    module procedure same
  end interface
  interface assignment(=)
    module procedure from_real
  end interface
contains
  pure real function length(self)
    class(vector), intent(in) :: self
    length = hypot(self%x, self%y)
  end function
  pure real function taxicab_length(self)
    class(taxicab), intent(in) :: self
    taxicab_length = abs(self%x) + abs(self%y)
  end function
  pure real function length_of(v)
    type(vector), intent(in) :: v
    length_of = v%length()
  end function
  pure type(vector) function scaled_by(factor, self)
    real, intent(in) :: factor
    class(vector), intent(in) :: self
    scaled_by = vector(factor * self%x, y=factor * self%y)
  end function
  pure integer function dimensions()
    dimensions = 2
  end function
  pure type(vector) function plus(a, b)
    class(vector), intent(in) :: a, b
    plus = vector(a%x + b%x, a%y + b%y)
  end function
  pure subroutine shift_real(self, by)
    class(vector), intent(inout) :: self
    real, intent(in) :: by
    self%x = self%x + by
  end subroutine
  pure subroutine shift_integer(self, by)
    class(vector), intent(inout) :: self
    integer, intent(in) :: by
    self%y = self%y + by
  end subroutine
  pure type(vector) function diagonal(n)
    integer, intent(in) :: n
    diagonal = vector(real(n), real(n))
  end function
  elemental integer function of_any_real(x)
    real, intent(in) :: x
    of_any_real = 1
  end function
  pure integer function of_real_vector(x)
    real, intent(in) :: x(:)
    of_real_vector = 20 + size(x)
  end function
  pure integer function of_double(x)
    double precision, intent(in) :: x
    of_double = 3
  end function
  pure integer function of_integer(n, more, most)
    integer, intent(in) :: n
    integer, intent(in), optional :: more, most
    of_integer = max(n, 4, more, most)
  end function
  pure real function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y
  end function
  pure logical function same(a, b)
    type(vector), intent(in) :: a, b
    same = a%x == b%x .and. a%y .eq. b%y
  end function
  pure subroutine from_real(v, x)
    type(vector), intent(out) :: v
    real, intent(in) :: x
    v%x = x
    v%y = -x
  end subroutine
  pure real function erf(x)
    real, intent(in) :: x
    erf = x + 100
  end function
end module

subroutine scale(x)
  !$acc routine seq
  x = 2 * x
end subroutine

program references
  use library
  implicit none
  real :: r(16), m(2, 2), t, twice, sqrt
  type(vector) :: v, w
  type(taxicab) :: c
  !$acc routine(scale) seq
  twice(t) = t + t
  m = 1
  !$acc serial copyin(m) copyout(r) private(v, w, c, t)
  v = vector(3.0, 4.0)
  w = vector(2)
  c = taxicab(vector=v)
  r(1) = which(1.0) + 10 * which(1d0)
  r(2) = which(m(:, 1))
  r(3) = sum(which(m))
  r(4) = which(1) + 10 * which(most=9, n=2) + 100 * which(1, 6)
  r(5) = v%length() + 10 * c%length() + 100 * c%vector%length()
  r(6) = abs(v) + abs(-0.5)
  r(7) = v .dot. w
  r(8) = abs(2.0 * v + v)
  r(9) = merge(1, 0, v .eq. v) + merge(2, 0, v == w) + 10 * v%dimensions()
  call v%shift(1.5)
  call v%shift(by=2)
  r(10) = v%x + 10 * v%y
  w = 7.0
  r(11) = w%x - w%y
  w = w%scaled_by(0.5)
  r(12) = w%x
  r(13) = erf(1.0)
  r(14) = twice(sqrt(m(1, 1) * 9))
  t = 4
  call scale(t)
  r(15) = t
  r(16) = sign(b=-m(1, 1), a=t)
  !$acc end serial
  print '(8f8.1)', r
end program
