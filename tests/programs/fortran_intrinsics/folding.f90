! Constant expressions have, on a device, exactly the values that gfortran gives them.
module constants
  implicit none
  private :: i, j
  integer :: i, j
  type point
    real :: at(2) = 0
    integer :: tag = 7
  end type
  type, extends(point) :: marker
    integer :: mark
  end type
  integer, parameter :: wp = selected_real_kind(15, 307)
  real(wp), parameter :: pi = 4 * atan(1.0_wp), third = 1.0 / 3
  complex(wp), parameter :: rotor = (0.5d0, pi)
  integer, parameter :: primes(*) = [2, 3, 5, 7, 11], none(3:2) = 0
  integer, parameter :: grid(-1:0, 2:4) = reshape([(i, i = 1, 6)], [2, 3])
  integer, parameter :: squares(10) = [(i**2, i = 1, 10)]
  integer, parameter :: triangle(*) = [((i * j, j = 1, i), -1, i = 1, 4)]
  real(wp), parameter :: weights(3) = [5, 8, 5] / 9.0_wp
  character(*), parameter :: greeting = 'hello' // ' world'
  character(8), parameter :: padded = '  ab', names(2) = [character(3) :: 'x', 'yz']
  type(point), parameter :: origin = point(), corner = point([1.5, 2.5], tag=3)
  type(point), parameter :: corners(2) = [corner, point(at=4.0)]
  type(marker), parameter :: marked = marker(tag=2, mark=5)
  integer, parameter :: integers = 60, reals = 41
contains
  subroutine evaluate(n, x)
    !$acc routine seq
    integer(8), intent(out) :: n(integers)
    real(8), intent(out) :: x(reals)
    real :: work(0:3, 6)
    n(1) = kind(1d0)
    n(2) = kind(1.0_wp)
    n(3) = selected_real_kind(6, 37)
    n(4) = selected_real_kind(r=300)
    n(5) = selected_real_kind(99)
    n(6) = selected_int_kind(2)
    n(7) = selected_int_kind(10)
    n(8) = selected_char_kind('ascii')
    n(9) = huge(1_2)
    n(10) = huge(1_8)
    n(11) = digits(1.0) + digits(1)
    n(12) = range(1_8) + range(1d0)
    n(13) = precision(third)
    n(14) = maxexponent(pi) - minexponent(1.0)
    n(15) = radix(1) + bit_size(1_1)
    n(16) = storage_size(origin) + storage_size((1d0, 0))
    n(17) = -7 / 2
    n(18) = 2**10 + 2**(-1) + (-1)**(-3)
    n(19) = 3_8**39
    n(20) = mod(-7, 3) + 10 * modulo(-7, 3)
    n(21) = sign(5, -1) + dim(7, 2) + abs(-4)
    n(22) = max(1, 9_8, 3) - min(4, -2)
    n(23) = nint(-2.5) + 10 * floor(-0.1) + 100 * ceiling(0.1) + int(-3.9)
    n(24) = ishft(-1, -28) + ishftc(6, 2, 3) + ibits(-1_1, 2, 3)
    n(25) = iand(z'ff', 1234) + int(o'17') + ibset(0_8, 40)
    n(26) = leadz(1_2) + trailz(8) + popcnt(-1_1) + shifta(-8, 1)
    n(27) = max1(2.5, 1.0) + idnint(2.5d0) + ifix(1.9)
    n(28) = size(grid) + size(grid, 2) + size(primes(2::2)) + size(work(:, 1:5:2))
    n(29) = lbound(grid, 1) + 10 * ubound(grid, 2) + 100 * lbound(grid(:, 2), 1)
    n(30) = sum(shape(work)) + sum(ubound(work)) + sum(lbound(none)) + size(none)
    n(31) = grid(0, 3) + grid(-1, 2)
    n(32) = sum(grid(:, 3)) + sum(primes([1, 3, 3]))
    n(33) = sum(primes, primes > 3) + product(primes(:3))
    n(34) = maxval(grid) - minval(grid, mask=grid > 2)
    n(35) = count(mod(squares, 2) == 0) + squares(7)
    n(36) = sum(triangle) + size(triangle)
    n(37) = dot_product(primes, primes(5:1:-1))
    n(38) = dot_product([matmul(grid, transpose(grid))], &
                        squares(:size(matmul(grid, transpose(grid)))))
    n(39) = dot_product([matmul(primes(:2), grid)], &
                        squares(:size(matmul(primes(:2), grid))))
    n(40) = dot_product([sum(grid, dim=1)], &
                        squares(:size(sum(grid, dim=1))))
    n(41) = dot_product([maxval(grid, 2)], &
                        squares(:size(maxval(grid, 2))))
    n(42) = dot_product([reshape(primes, [2, 4], pad=[0, 1], order=[2, 1])], &
                        squares(:size(reshape(primes, [2, 4], pad=[0, 1], order=[2, 1]))))
    n(43) = dot_product([spread(primes, 1, 2)], &
                        squares(:size(spread(primes, 1, 2))))
    n(44) = dot_product([cshift(grid, 1, 2)], &
                        squares(:size(cshift(grid, 1, 2))))
    n(45) = dot_product([eoshift(primes, -2, 9)], &
                        squares(:size(eoshift(primes, -2, 9))))
    n(46) = dot_product([pack(squares, squares > 20)], &
                        squares(:size(pack(squares, squares > 20))))
    n(47) = dot_product([unpack(primes, grid > 3, -1)], &
                        squares(:size(unpack(primes, grid > 3, -1))))
    n(48) = dot_product([maxloc(grid)], &
                        squares(:size(maxloc(grid)))) + minloc(primes, 1, primes > 3)
    n(49) = findloc([1, 2, 1], 1, dim=1, back=.true.)
    n(50) = dot_product([merge(primes, -primes, primes > 4) * 2 + 1], &
                        squares(:size(merge(primes, -primes, primes > 4) * 2 + 1)))
    n(51) = iall(primes(2:)) + iany(primes) + iparity(primes)
    n(52) = merge(1, 0, all(primes > 1) .and. .not. any(primes == 4) .neqv. .false.)
    n(53) = len(greeting) + len_trim(padded) + len(padded(2:4)) + greeting%len
    n(54) = index(greeting, 'l', back=.true.) + scan(greeting, 'ow') + verify(padded, ' a')
    n(55) = iachar(greeting(2:2)) + ichar(achar(65)) + len(trim(adjustl(padded)) // repeat('ab', 3))
    n(56) = merge(1, 0, 'abc' == 'abc  ') + merge(2, 0, llt('abc', 'abd')) + merge(4, 0, names(2) > names(1))
    n(57) = transfer(1.0, 1) - transfer('abcd', 1) / 2
    n(58) = origin%tag + corner%tag + corners(2)%tag + sum(corners%tag)
    n(59) = marked%tag + marked%mark + marked%point%tag
    n(60) = pi%kind + kind(origin%at) + rank(grid)
    x(1) = pi
    x(2) = third
    x(3) = 0.1
    x(4) = 0.1d0
    x(5) = 1.0e-3_wp * 3
    x(6) = real(0.1d0)
    x(7) = dble(0.1) + 1
    x(8) = 1 / 3 * 3.0
    x(9) = 1.1 * 1.1 + 0.3d0
    x(10) = huge(1.0)
    x(11) = tiny(1d0)
    x(12) = epsilon(1.0)
    x(13) = sqrt(2.0)
    x(14) = sqrt(2d0)
    x(15) = exp(1d0) * log(10d0)
    x(16) = sin(pi / 7) + cos(1.0) + tanh(0.3d0)
    x(17) = acos(-1.0)
    x(18) = 1.1d0**7
    x(19) = 1.1**(-5)
    x(20) = 2**0.5
    x(21) = 10d0**(-3.5)
    x(22) = gamma(4.5d0) + erf(0.5d0)
    x(23) = atan2(1d0, -2d0) + hypot(3.0, 4.1)
    x(24) = mod(7.5, 2.0) + modulo(-7.5d0, 2d0)
    x(25) = sign(1.0, -0.0) + dim(3.0, 1.5) + anint(2.5) + aint(-2.7d0)
    x(26) = amax0(1, 2) + dmax1(1d0, 3d0) + float(3) + dfloat(4) + sngl(pi)
    x(27) = spacing(1.0) + rrspacing(3.0) * fraction(10d0) + exponent(0.3)
    x(28) = nearest(1d0, -1.0)
    x(29) = scale(pi, 3) + set_exponent(pi, 5)
    x(30) = real(rotor**3) + aimag(rotor / (1, 2))
    x(31) = abs(rotor) + rotor%im
    x(32) = real(sqrt((-4.0, 0.0)) * conjg(cmplx(1, 2)))
    x(33) = aimag(exp(cmplx(0, pi / 3, wp)))
    x(34) = sum(weights) + weights(2)
    x(35) = norm2([3d0, 4d0, 12d0])
    x(36) = maxval(sqrt(weights))
    x(37) = sum([real(wp) :: 1, 0.1, 0.1d0])
    x(38) = corner%at(2) + sum(corners(1)%at) + sum(corners%at(1))
    x(39) = transfer(4607182418800017408_8, 1d0) + real(z'3f800000')
    x(40) = sind(30d0) + cosd(60.0) + atand(1d0)
    x(41) = dprod(0.1, 0.1)
  end subroutine
end module

program folding
  use constants
  implicit none
  integer(8) :: n(integers), host_n(integers)
  real(8) :: x(reals), host_x(reals)
  integer :: e
  !$acc serial copyout(n, x)
  call evaluate(n, x)
  !$acc end serial
  call evaluate(host_n, host_x)
  do e = 1, integers
    if (n(e) /= host_n(e)) print *, 'integer', e, host_n(e), n(e)
  end do
  do e = 1, reals
    if (x(e) /= host_x(e)) print *, 'real', e, host_x(e), x(e)
  end do
  print '(i0, a, i0, a)', count(n == host_n), ' integers and ', count(x == host_x), ' reals agree'
end program
