  ! The body of a module that has a kind k. The host's results are gfortran's.
  integer, parameter :: bits = bit_size(0_k), results = 46
contains
  subroutine evaluate(i, j, s, r)
    !$acc routine seq
    integer(k), intent(in) :: i, j
    integer, intent(in) :: s ! from 0 to bits
    integer(8), intent(out) :: r(results)
    integer(k) :: a, b, small
    integer :: p
    a = max(i, -huge(i)); b = max(j, -huge(j)); p = min(s, bits - 1)
    if (b == 0) b = 3
    small = int(mod(s, 5) - 2, k)
    r(1) = abs(a); r(2) = sign(a, j); r(3) = dim(a / 2_k, j / 2_k)
    r(4) = mod(a, b); r(5) = modulo(a, b); r(6) = min(i, j, 5_k); r(7) = max(i, j, -5_k)
    r(8) = iand(i, j); r(9) = ior(i, j); r(10) = ieor(i, j); r(11) = not(i)
    r(12) = merge(1, 0, btest(i, p)); r(13) = ibset(i, p); r(14) = ibclr(i, p)
    r(15) = ibits(i, max(p, 1), bits - max(p, 1)); r(16) = ibits(i, 0, p); r(17) = ibits(i, p / 2, p / 2)
    r(18) = ishft(i, s); r(19) = ishft(i, -s); r(20) = ishftc(i, s); r(21) = ishftc(i, -s)
    r(22) = ishftc(i, s / 2, max(s, 1)); r(23) = ishftc(i, -s / 3, max(s, 1))
    r(24) = shiftl(i, s); r(25) = shiftr(i, s); r(26) = shifta(i, s)
    r(27) = dshiftl(i, j, s); r(28) = dshiftr(i, j, s)
    r(29) = maskl(s, k); r(30) = maskr(s, kind=k); r(31) = merge_bits(i, j, maskr(s, k))
    r(32) = merge(1, 0, bge(i, j)) + merge(2, 0, bgt(i, j)) + merge(4, 0, ble(i, j)) &
          + merge(8, 0, blt(i, s))
    r(33) = popcnt(i); r(34) = poppar(i); r(35) = leadz(i); r(36) = trailz(i)
    r(37) = xor(and(i, j), or(lshift(i, p), rshift(j, p)))
    r(38) = small**3 + small**0 + small**5
    r(39) = small**int(mod(s, 7), k)
    r(40) = (2_k * small + 1_k)**int(-s, k)
    r(41) = 2_k**int(min(s, bits - 2) - 3, k) + (-1_k)**j
    r(42) = ishft(i, 3) / 2 + ishft(i, -3) / 2
    r(43) = iand(i, int(z'5a', k)) + ior(b'11', iand(j, 64_k))
    r(44) = int(real(i / 4_k, 8), k) + nint(real(small) / 4, k)
    r(45) = floor(small / 2.0, k) + 10 * ceiling(small / 2d0, kind=k)
    r(46) = modulo(a, 8_k) + 10 * modulo(a, -7_k) + 100 * mod(a, 4_k)
  end subroutine

  subroutine check()
    integer(k) :: v(10)
    integer(8) :: device(results, 0:bits, 10, 10), host(results)
    integer :: m, n, s, e, wrong
    v = [0_k, 1_k, -1_k, 2_k, -7_k, 90_k, huge(v), -huge(v), ishft(1_k, bits - 1), huge(v) / 3_k]
    !$acc parallel loop collapse(3) copyin(v) copyout(device)
    do m = 1, 10
      do n = 1, 10
        do s = 0, bits
          call evaluate(v(m), v(n), s, device(:, s, n, m))
        end do
      end do
    end do
    wrong = 0
    do m = 1, 10
      do n = 1, 10
        do s = 0, bits
          call evaluate(v(m), v(n), s, host)
          do e = 1, results
            if (host(e) == device(e, s, n, m)) cycle
            wrong = wrong + 1
            if (wrong < 9) print *, 'result', e, 'of', v(m), v(n), s, host(e), device(e, s, n, m)
          end do
        end do
      end do
    end do
    print '(a, i0, a, i0, a, i0)', 'integer(', k, '): ', wrong, ' wrong of ', size(device)
  end subroutine
