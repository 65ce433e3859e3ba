! Trip counts are fixed on entry, steps have any sign, and indices are private.
program loops
  implicit none
  integer, parameter :: n = 40
  integer :: a(n), b(n, n), r(16), i, j, k, m, step, total
  integer(1) :: tiny
  integer(8) :: wide
  real :: work(3), c(n)
  type bounds
    integer :: last, items(4)
  end type
  type(bounds) :: s

  r = 0
  step = -3
  !$acc serial copy(r)
  m = 5
  do i = 1, m
    m = m + 1
  end do
  r(1) = i; r(2) = m
  r(3) = 4
  do i = 1, r(3)
    r(3) = r(3) + 2
  end do
  do i = 10, 1, step
    r(4) = r(4) + i
  end do
  r(5) = i
  do i = 1, 10, step
    r(6) = -1
  end do
  r(7) = i
  do i = 1, 10, -step
    step = step - 1
    r(8) = r(8) + i
  end do
  i = 3
  do i = i - 1, i + 2
    r(9) = r(9) + i
  end do
  s%last = 3
  do j = 1, s%last
    s = bounds(9, j)
    r(10) = r(10) + 1
  end do
  do tiny = 100, -100, -50
    r(11) = r(11) + abs(tiny)
  end do
  do wide = 2_8**40, 2_8**40 + 4, 2
    r(12) = r(12) + int(wide - 2_8**40)
  end do
  k = 27
  !$acc loop seq
  do while (k /= 1)
    k = merge(k / 2, 3 * k + 1, mod(k, 2) == 0)
    r(13) = r(13) + 1
  end do
  do
    r(14) = r(14) + 7
    if (r(14) < 30) cycle
    exit
  end do
  !$acc end serial
  print *, r(1:14)

  do step = -3, 3, 6
    a = 0
    b = 0
    !$acc parallel loop copy(a)
    do i = merge(1, n, step > 0), merge(n, 1, step > 0), step
      a(i) = i
    end do
    !$acc parallel loop collapse(2) copy(b)
    do j = n, 1, -2
      do i = 20, 20 + 5 * step, step
        b(i, j) = i + j
      end do
    end do
    !$acc kernels
    do i = 20, 20 + 4 * step, step
      a(i) = a(i) + 1000
    end do
    !$acc end kernels
    print *, sum(a), sum(b)
  end do

  !$acc parallel loop default(none) copyout(a, b)
  do j = 1, n
    do i = 1, n
      b(i, j) = i * j
    end do
    search: do k = 1, n
      do i = 1, 3
        if (b(k, j) * i > 100) exit search
        if (i == 2) cycle search
      end do
    end do search
    a(j) = k
  end do
  print *, sum(a), sum(b)

  !$acc kernels
  do i = 1, n
    if (a(i) < 10) exit
  end do
  !$acc end kernels
  print *, i

  !$acc parallel loop tile(8, 4)
  do j = 1, n
    do i = 1, n
      b(i, j) = i - 2 * j
    end do
  end do
  !$acc kernels
  do concurrent (i = 1:n, j = 2:n:2, i /= j)
    m = b(i, j)
    b(i, j) = m * m
  end do
  !$acc end kernels
  total = 0
  !$acc parallel loop reduction(+:total)
  do concurrent (j = 1:n, i = n:1:-1)
    total = total + b(i, j)
  end do
  !$acc kernels
  do concurrent (i = 1:n)
    work(1) = i
    work(2) = 2 * i
    c(i) = work(1) + work(2)
  end do
  !$acc end kernels
  print *, total, nint(sum(c))
end program
