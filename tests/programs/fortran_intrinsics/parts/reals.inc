  ! The body of a module that has a kind k. The host's results are gfortran's.
  integer, parameter :: exact = 40, close = 39, complexes = 24, values = 16
contains
  ! These are the same to the last bit, and in the sign of a zero.
  subroutine evaluate_exactly(x, y, n, r)
    !$acc routine seq
    real(k), intent(in) :: x, y
    integer, intent(in) :: n
    real(k), intent(out) :: r(exact)
    real(k) :: p, t
    p = merge(y, 3.0_k, y /= 0 .and. abs(y) <= huge(y))
    t = merge(x, 0.5_k, abs(x) < 1000)
    r(1) = abs(x); r(2) = sign(x, y); r(3) = dim(t, p); r(4) = mod(t, p); r(5) = modulo(t, p)
    r(6) = min(t, p, 2.0_k) + 0; r(7) = max(t, p, -2.0_k) + 0
    r(8) = aint(x); r(9) = anint(x); r(10) = nint(t); r(11) = floor(t); r(12) = ceiling(t, 8)
    r(13) = int(t, 2); r(14) = exponent(x); r(15) = fraction(x); r(16) = spacing(x)
    r(17) = rrspacing(x); r(18) = scale(x, n); r(19) = set_exponent(x, n); r(20) = nearest(x, p)
    r(21) = merge(1, 0, isnan(x)) + merge(2, 0, ieee_is_nan(y)) + merge(4, 0, ieee_is_finite(x)) &
          + merge(8, 0, ieee_is_negative(x)) + merge(16, 0, ieee_is_normal(x)) &
          + merge(32, 0, ieee_unordered(x, y))
    r(22) = sqrt(abs(x)); r(23) = x**2; r(24) = x**3; r(25) = x**(-2); r(26) = x**7
    r(27) = t**13; r(28) = t**(-23); r(29) = t**31; r(30) = x**0
    r(31) = x**n; r(32) = x**int(n, 8); r(33) = x**int(n, 1)
    r(34) = real(cmplx(x, y, k)); r(35) = aimag(conjg(cmplx(x, y, kind=k)))
    r(36) = real(dprod(real(t), 0.1), k); r(37) = aint(t, 4); r(38) = ieee_copy_sign(x, y)
    r(39) = sind(90.0_k * n) + 2 * cosd(90.0_k * n) + 0
    r(40) = x**2.0_k
  end subroutine

  subroutine evaluate_closely(x, y, n, r, c)
    !$acc routine seq
    real(k), intent(in) :: x, y ! of moderate size
    integer, intent(in) :: n
    real(k), intent(out) :: r(close)
    complex(k), intent(out) :: c(complexes)
    real(k) :: unit, positive
    complex(k) :: z
    unit = x / (abs(x) + 0.5_k); positive = abs(x) + 0.25_k; z = cmplx(x, y, k)
    r(1) = exp(x); r(2) = log(positive); r(3) = log10(positive); r(4) = sin(x); r(5) = cos(x)
    r(6) = tan(x); r(7) = asin(unit); r(8) = acos(unit); r(9) = atan(x); r(10) = atan2(x, y + 0.1_k)
    r(11) = sinh(x); r(12) = cosh(x); r(13) = tanh(x); r(14) = asinh(x); r(15) = acosh(positive + 1)
    r(16) = atanh(unit); r(17) = erf(x); r(18) = erfc(x); r(19) = erfc_scaled(positive * 7)
    r(20) = gamma(positive); r(21) = log_gamma(positive); r(22) = hypot(x, y)
    r(23) = bessel_j0(x); r(24) = bessel_j1(x); r(25) = bessel_jn(abs(n), x)
    r(26) = bessel_y0(positive); r(27) = bessel_y1(positive); r(28) = bessel_yn(abs(n), positive)
    r(29) = sind(x * 41); r(30) = cosd(x * 41); r(31) = tand(x * 7); r(32) = asind(unit)
    r(33) = acosd(unit) + atand(x); r(34) = atan(x, positive) + atan2d(y, positive)
    r(35) = positive**y; r(36) = positive**0.5_k; r(37) = unit**40 + 2**x; r(38) = abs(z)
    r(39) = cotan(positive)
    if (z == 0 .or. abs(z) == 1) z = (0.5_k, 2)
    c(1) = sqrt(z); c(2) = exp(z); c(3) = log(z); c(4) = sin(z); c(5) = cos(z); c(6) = tan(z)
    c(7) = sinh(z); c(8) = cosh(z); c(9) = tanh(z); c(10) = asin(z); c(11) = acos(z)
    c(12) = atan(z); c(13) = asinh(z); c(14) = acosh(z); c(15) = atanh(z)
    c(16) = z**2; c(17) = z**(-3); c(18) = z**n; c(19) = z**0.3_k; c(20) = z**(0.5_k, -0.25_k)
    c(21) = 2**z; c(22) = z / (z + (1, 7)); c(23) = cmplx(z%im, n, k); c(24) = conjg(z) * x - n
  end subroutine

  subroutine check()
    real(k) :: v(values), zero
    real(k) :: exacts(exact, values, values), closes(close, 10, 10), host(max(exact, close))
    complex(k) :: complex_results(complexes, 10, 10), complex_host(complexes)
    real(k), parameter :: tolerance = 64 * epsilon(1.0_k)
    integer :: i, j, e, wrong
    zero = 0
    v = [zero, -zero, 0.5_k, -0.5_k, 1.0_k, -1.5_k, 2.5_k, -3.0_k, 0.1_k, 5.7_k, &
         nearest(0.5_k, -1.0), huge(v), -tiny(v), scale(tiny(v), -3 + int(zero)), &
         ieee_value(zero, ieee_negative_inf), ieee_value(zero, ieee_quiet_nan)]
    !$acc parallel loop collapse(2) copyin(v) copyout(exacts, closes, complex_results)
    do i = 1, values
      do j = 1, values
        call evaluate_exactly(v(i), v(j), j - 8, exacts(:, j, i))
        if (max(i, j) <= 10) &
          call evaluate_closely(v(i), v(j), j - 5, closes(:, j, i), complex_results(:, j, i))
      end do
    end do
    wrong = 0
    do i = 1, values
      do j = 1, values
        call evaluate_exactly(v(i), v(j), j - 8, host)
        do e = 1, exact
          if (isnan(host(e)) .and. isnan(exacts(e, j, i))) cycle
          if (transfer(real(host(e), 8), 0_8) /= transfer(real(exacts(e, j, i), 8), 0_8)) &
            call complain('exact', [host(e), exacts(e, j, i)])
        end do
        if (max(i, j) > 10) cycle
        call evaluate_closely(v(i), v(j), j - 5, host, complex_host)
        do e = 1, close
          if (.not. abs(host(e) - closes(e, j, i)) <= tolerance * max(abs(host(e)), 0.5_k)) &
            call complain('close', [host(e), closes(e, j, i)])
        end do
        do e = 1, complexes
          if (.not. abs(complex_host(e) - complex_results(e, j, i)) <= &
              tolerance * max(abs(complex_host(e)), 0.5_k)) &
            call complain('complex', transfer([complex_host(e), complex_results(e, j, i)], v))
        end do
      end do
    end do
    print '(a, i0, a, i0, a)', 'real(', k, '): ', wrong, ' wrong'
  contains
    subroutine complain(group, found)
      character(*), intent(in) :: group
      real(k), intent(in) :: found(:)
      wrong = wrong + 1
      if (wrong < 20) print *, group, e, 'of', v(i), v(j), ':', found
    end subroutine
  end subroutine
