! Array statements under -stdpar, against the same statements in a pure procedure, which stay on the
! host. All values are small whole numbers, so every order of summing gives the same bits.
! flags: -stdpar -O0
! devices: emulate nvidia multicore
! remark: Array statement with matmul runs on the GPU if its arrays are managed and not small
! remark: Array statement with pack runs on the GPU
! remark: Generating a call of cuBLAS for matmul
! remark: stays on the host: no call can stand here
! remark: stays on the host: its arrays are small
! remark: stays on the host: it calls twice
module cases
  implicit none
  integer, parameter :: m = 150, n = 130, k = 120
  type :: state
    real(8), allocatable :: u(:, :)
    real(8) :: weight
  end type
contains
  function random(rows, columns) result(a)
    integer, intent(in) :: rows, columns
    real(8), allocatable :: a(:, :)
    allocate (a(rows, columns))
    call random_number(a)
    a = floor(9 * a) - 4
  end function

  pure function times(a, b) result(c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8) :: c(size(a, 1), size(b, 2))
    c = matmul(a, b)
  end function

  elemental real(8) function twice(x)
    real(8), intent(in) :: x
    twice = 2 * x
  end function

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(2a)', what, ' is wrong'
  end subroutine

  subroutine multiply(d, x, y)
    real(8) :: d(:, :), x(:, :), y(:, :)
    d = d - matmul(x, y)
  end subroutine

  subroutine products()
    real(8), allocatable :: x(:, :), y(:, :), c(:, :), d(:, :), p(:, :), old(:, :), v(:), w(:)
    real(8) :: a, b, tiny(3, 3)
    type(state) :: s
    a = 2
    b = -3
    x = random(k, m)
    y = random(k, n)
    c = random(m, n)
    call turn(x, old)
    p = times(old, y)
    d = a * matmul(transpose(x), y) + b * c
    call expect(all(shape(d) == [m, n]) .and. all(d == a * p + b * c), 'a scaled product')
    d = b * d - matmul(old, y) * d(1, 1)
    c = a * p + b * c
    call expect(all(d == b * c - p * c(1, 1)), 'a factor from the target')
    x = old
    x(1, 1) = transfer(-1_8, a)
    c = (a - 2) * matmul(x, y)
    call expect(c(1, 1) /= c(1, 1) .and. all(c(2:, :) == 0), 'a NaN times zero')
    x = old
    c = d
    call multiply(d(m:1:-1, :), x, y)
    call multiply(d(2:, 3:), x(2:, :), y(:, 3:))
    c(m:1:-1, :) = c(m:1:-1, :) - p
    c(2:, 3:) = c(2:, 3:) - p(2:, 3:)
    call expect(all(d == c), 'a product of sections')
    c = random(m, m)
    old = times(c, c)
    c = max(matmul(c, c), a)
    call expect(all(c == max(old, a)), 'a product of its own target')
    s%u = random(3 * m, m)
    s%weight = 5
    v = c(:, 1)
    allocate (w(7))
    if (a > 0) w = s%weight * matmul(s%u, v)
    call expect(all(w == 5 * sum(s%u * spread(v, 1, 3 * m), 2)), 'a matrix times a vector')
    c(2, :) = matmul(w, s%u)
    call expect(all(c(2, :) == sum(s%u * spread(w, 2, m), 1)), 'a vector times a matrix')
    tiny = 1
    tiny = matmul(tiny, tiny)
    d = twice(matmul(x, y))
    call expect(all(tiny == 3) .and. all(d == 2 * p), 'what stays on the host')
  end subroutine

  pure subroutine turn(a, t)
    real(8), intent(in) :: a(:, :)
    real(8), allocatable, intent(out) :: t(:, :)
    t = transpose(a)
  end subroutine

  subroutine complex_products()
    complex, allocatable :: x(:, :), y(:, :), d(:, :)
    real, allocatable :: r(:, :)
    x = cmplx(random(k, m), random(k, m))
    y = cmplx(random(k, n), random(k, n))
    r = real(random(n, k))
    d = (0, 1) * matmul(conjg(transpose(x)), y) - matmul(transpose(x), transpose(r))
    call expect(all(d == (0, 1) * matmul(conjg(transpose(x)), y) - &
                    matmul(transpose(x), transpose(r))), 'a complex product')
  end subroutine

  subroutine rearrangements(rows)
    integer, intent(in) :: rows
    real(8), allocatable :: a(:, :), b(:, :), cube(:, :, :), list(:), old(:)
    a = random(rows, 600)
    b = merge(transpose(a), spread(a(1, :), 2, rows), transpose(a) > 0)
    call expect(all(b == merge(transpose(a), spread(a(1, :), 2, rows), transpose(a) > 0)), 'merge')
    cube = reshape(a, [20, rows, 30], order=[2, 3, 1]) + 1
    call expect(all(cube == reshape(a, [20, rows, 30], order=[2, 3, 1]) + 1), 'reshape')
    list = pack(a, a > 1)
    call expect(size(list) == count(a > 1) .and. all(list == pack(a, a > 1)), 'pack')
    b = unpack(list, a > 1, -a)
    call expect(all(b == merge(a, -a, a > 1)), 'unpack')
    old = list
    list = pack(list, list > 2)
    call expect(size(list) == count(old > 2) .and. all(list == pack(old, old > 2)), 'a shorter pack')
    list = pack(a, a > 9)
    call expect(size(list) == 0, 'an empty pack')
  end subroutine
end module

program statements
  use cases
  call products()
  call complex_products()
  call rearrangements(251)
  print '(a)', 'checked'
end program
