! Every form of do concurrent, for a build with -stdpar and for those without.
module hidden_types
  implicit none
  type point
    integer :: x = 7, y = 0
  end type
end module

module concurrent_loops
  use hidden_types, only: spot => point
  implicit none
  private
  public run_all
  integer, parameter :: n = 200
  real(8) :: spare
contains
  subroutine run_all()
    call headers(13)
    call masks()
    call localities(5)
    call reductions()
    call scalars()
    call nests(9, 40)
    call jumps()
    call procedures()
  end subroutine

  subroutine headers(m)
    integer, intent(in) :: m
    integer, allocatable :: a(:, :, :)
    integer :: i, j, k, step
    real :: q
    allocate (a(-2:m, 0:m, 4), source=0)
    i = -77
    q = 1.5
    step = -2
    do concurrent (k=1:4, j=0:m:3, i=m:-2:step)
      a(i, j, k) = i + 10*j + 100*k
    end do
    print *, 'strides', sum(a), count(a /= 0), i
    do concurrent (integer(8) :: q = 1:4, fresh = 0:m)
      a(0, fresh, q) = int(q*1000000000_8/500000000_8) + kind(fresh)
    end do
    print *, 'typed', sum(a(0, :, :)), q
    do concurrent (i=5:4) shared(a)
      a(i, 0, 1) = -1
    end do
    print *, 'empty', a(5, 0, 1)
    a(:, 0, 1) = m
    do concurrent (i=-2:a(-2, 0, 1))
      a(i, 0, 1) = 0
    end do
    print *, 'bounds come first', sum(a(:, 0, 1))
  end subroutine

  subroutine masks()
    integer :: a(n), b(n, 3), i, j
    a = [(mod(i, 5), i=1, n)]
    b = 0
    do concurrent (i=1:n, j=1:3, a(i) > j) shared(a, b) default(none)
      b(i, j) = a(i)
    end do
    print *, 'mask', sum(b)
    do concurrent (i=1:n, a(i) == 4)
      a(i) = -4
    end do
    print *, 'own element', sum(a)
    a = 0
    a(1) = 1
    do concurrent (integer :: i=2:n, a(i - 1) == 0)
      a(i) = 1
    end do
    print *, 'mask comes first', sum(a)
  end subroutine

  subroutine localities(len)
    integer, intent(in) :: len
    integer :: a(n), work(0:len), seed(3), t, start, i
    character(len) :: word
    type(spot) :: p, origin
    integer, target :: cells(n)
    integer, pointer :: cell
    t = -1
    work = -1
    start = 10
    seed = [1, 2, 3]
    word = 'outer'
    p = spot(1, 1)
    origin = spot(100, 200)
    do concurrent (i=1:n) local(t, work, word, p) local_init(start, seed, origin) shared(a)
      t = 2*i
      work = t
      work(0) = lbound(work, 1) + size(work)
      start = start + i
      seed(2) = seed(2)*i
      word = 'ab'
      p%y = p%x + len_trim(word)
      p%x = 0
      origin%x = origin%x + 1
      a(i) = sum(work) + start + sum(seed) + p%y + origin%x
    end do
    print *, 'locals', sum(a), t, sum(work), start, seed, word, p, origin
    do concurrent (i=1:n) local(cell)
      cell => cells(i)
      cell = i
    end do
    print *, 'pointer', sum(cells)
  end subroutine

  subroutine reductions()
    integer :: a(n), total, low, high, bits, bins(0:3), scratch(2), i
    real(8) :: product
    logical :: every, some, odd
    complex :: z
    a = [(mod(7*i, 31) - 9, i=1, n)]
    total = 5; low = 0; high = -99; bits = 0; product = 3; bins = 1; z = 0
    every = .true.; some = .false.; odd = .false.
    do concurrent (i=1:n) reduce(+:total, z) reduce(min:low) reduce(max:high) reduce(ior:bits) &
        reduce(*:product) reduce(.and.:every) reduce(.or.:some) reduce(.neqv.:odd)
      total = total + a(i)
      z = z + cmplx(1, i)
      low = min(low, a(i))
      high = max(high, a(i))
      bits = ior(bits, abs(a(i)))
      if (mod(i, 20) == 0) product = product*2
      every = every .and. a(i) < 21
      some = some .or. a(i) == 3
      odd = odd .neqv. i > 3
    end do
    print *, 'reduce', total, int(z%re), int(z%im), low, high, bits, int(product), every, some, odd
    do concurrent (i=1:n) reduce(+:bins)
      bins(modulo(a(i), 4)) = bins(modulo(a(i), 4)) + 1
    end do
    print *, 'array', bins
    total = 0
    high = 0
    do concurrent (i=1:n)
      total = total + a(i)
      if (a(i) > high) high = a(i)
    end do
    print *, 'inferred', total, high
    do concurrent (i=1:n) reduce(+:total)
      scratch(1) = a(i)
      scratch(2) = i
      total = total + scratch(1)*scratch(2)
    end do
    print *, 'with scratch', total
  end subroutine

  subroutine scalars()
    integer :: a(n), place, t, i
    logical :: found
    place = 0
    found = .false.
    do concurrent (i=1:n)
      t = i*i
      spare = t + 1
      a(i) = t + int(spare)
    end do
    do concurrent (i=1:n)
      if (a(i) == 2*77*77 + 1) then
        place = i
        found = .true.
      end if
    end do
    print *, 'one writer', sum(a), place, found
  end subroutine

  subroutine nests(rows, columns)
    integer, intent(in) :: rows, columns
    integer :: a(rows, columns), sums(rows), s, i, j
    do concurrent (i=1:rows)
      a(i, 1) = i
      do j = 2, columns
        a(i, j) = a(i, j - 1) + 1
      end do
    end do
    do concurrent (i=1:rows) local(s)
      s = 0
      do concurrent (j=i:columns) reduce(+:s)
        s = s + a(i, j)
      end do
      sums(i) = s
    end do
    do concurrent (j=1:columns)
      block
        integer :: column(rows)
        column = a(:, j)
        a(:, j) = column(rows:1:-1)
      end block
    end do
    print *, 'nests', sum(sums), a(1, 1), a(rows, columns)
  end subroutine

  subroutine jumps()
    integer :: a(n), rounds, t, i, j
    a = 0
    rounds = 0
10  named: do concurrent (i=1:n) local(t)
      t = i
      do j = 1, 3
        if (mod(t, 2) == 0) cycle named
        a(i) = a(i) + 1
      end do
    end do named
    rounds = rounds + 1
    if (rounds < 3) go to 10
    do 20 concurrent (i=1:n) local(t)
      t = 1
      if (i > 10) go to 20
      a(i) = a(i) + t
20  continue
    do concurrent (i=1:2) local(t); t = 1000; a(i) = a(i) + t; end do; print *, 'jumps', sum(a)
  end subroutine

  pure subroutine fill(values, base)
    integer, intent(out) :: values(:)
    integer, intent(in) :: base
    integer :: t, i
    do concurrent (i=1:size(values)) local(t)
      t = base
      values(i) = t + i
    end do
  end subroutine

  pure subroutine halve(whole, half)
    integer, intent(in) :: whole
    integer, intent(out) :: half
    half = whole/2
  end subroutine

  subroutine procedures()
    integer :: a(6, n), work(3), half, i
    call fill(a(:, 1), 0)
    do concurrent (i=2:n)
      call halve(i, half)
      call fill(a(:, i), half)
    end do
    do concurrent (i=1:n)
      call fill(work, i)
      a(1, i) = a(1, i) + sum(work)
    end do
    print *, 'procedures', sum(a)
  end subroutine
end module
