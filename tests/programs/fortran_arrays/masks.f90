! where and forall, with and without dependences between elements.
program masks
  implicit none
  integer :: a(20), b(0:19), c(20), m(12, 12), next(20), i, j, n, step

  n = 20
  step = 3
  a = [(mod(i * i, 13) - 5, i = 1, n)]
  next = [(mod(i * 7, n) + 1, i = 1, n)]
  b = 1
  c = 0

  !$acc kernels
  where (a /= 0) b = 100 / a
  where (a > 0)
    a = -a
    c = a * 2
  elsewhere (b < -30)
    c = 77
    where (a == -1) c = 78
  elsewhere
    a = 9
  end where
  !$acc end kernels
  print '(20i5)', a, b, c

  !$acc kernels
  where (a(n:1:-1) < 0) a = a(n:1:-1) + maxval(a)
  where (c < a(1))
    a = cshift(a, 1)
    c = sum(a) + a(n:1:-1)
  elsewhere (c == maxval(c))
    where (a > 0)
      b = 1
    elsewhere
      b = 2
    end where
  elsewhere
    b = -b
  end where
  !$acc end kernels
  print '(20i5)', a, b, c

  !$acc kernels
  forall (i = 1:12, j = 1:12) m(i, j) = 20 * i + j
  forall (i = 2:n) a(i) = a(i - 1) + i
  forall (i = n:1:-step, a(i) > 9) c(i) = 0
  forall (i = 1:12)
    forall (j = 1:i) m(i, j) = m(j, i) + m(13 - i, j)
  end forall
  forall (i = 1:n) next(next(i)) = i
  forall (i = 1:n, c(i) > 0)
    c(i) = -c(i)
    b(i - 1) = c(n + 1 - i)
  end forall
  forall (j = 2:12) m(:, j) = m(12:1:-1, j - 1) + sum(m(:, j))
  forall (j = 1:12)
    where (mod(m(:, j), 2) == 0) m(:, j) = j
  end forall
  !$acc end kernels
  print '(20i5)', a, b, c, next
  print '(12i6)', m

  !$acc parallel loop
  do j = 1, 12
    where (m(:, j) > 100)
      m(:, j) = m(:, j) / 2
    elsewhere
      m(:, j) = m(12:1:-1, j)
    end where
    forall (i = 1:11) m(i + 1, j) = m(i, j) - i
  end do
  print '(12i6)', m
end program
