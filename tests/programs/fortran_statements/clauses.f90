! Private copies, reductions, the cache directive and atomic steps.
module binning
contains
  integer function bin(i)
    bin = mod(i, 4) + 1
  end function
end module

program clauses
  use binning
  implicit none
  integer, parameter :: n = 200
  integer :: a(0:n + 1), b(n), i, j, seed(3), scratch(2:5, 3), counts(-1:2, 2), p, q, high, bits
  integer :: tickets(n), next, histogram(4), low, seen
  integer(2) :: short
  integer, allocatable :: sums(:)
  logical :: every, parity, flag
  logical(1) :: some
  logical(8) :: agree
  real(8) :: total, product
  complex :: z
  common /pair/ p, q

  a = [(mod(7 * i, 11), i = 0, n + 1)]
  seed = [1, 2, 3]
  !$acc parallel loop gang firstprivate(seed) private(scratch(:, 2:3), /pair/)
  do i = 1, n
    p = i
    q = seed(2)
    !$acc loop vector
    do j = 2, 5
      scratch(j, 2) = p + j
      scratch(j, 3) = q * j
    end do
    b(i) = sum(scratch(:, 2:3))
  end do
  print *, sum(b)

  allocate (sums(0:4))
  sums = 1; counts = 5; p = 0; q = 1; high = -1; bits = 0; z = 0
  every = .true.; some = .false.; agree = .true.; parity = .false.
  !$acc parallel loop reduction(+:sums, counts(0:1, 2), /pair/, z, seed(2)) reduction(max:high) &
  !$acc reduction(ieor:bits) reduction(.and.:every) reduction(.or.:some) &
  !$acc reduction(.eqv.:agree) reduction(.neqv.:parity)
  do i = 1, n
    sums(mod(i, 5)) = sums(mod(i, 5)) + i
    counts(mod(i, 2), 2) = counts(mod(i, 2), 2) + 1
    seed(2) = seed(2) + 1
    p = p + 1
    q = q + a(i)
    z = z + cmplx(1, -2)
    high = max(high, a(i) * i)
    bits = ieor(bits, i * i)
    every = every .and. a(i) < 10
    some = some .or. a(i) == 10
    agree = agree .eqv. i > 3
    parity = parity .neqv. i <= 77
  end do
  print *, sums, counts, seed, p, q, high, bits, nint(aimag(z)), every, some, agree, parity

  !$acc parallel loop
  do i = 1, n
    !$acc cache(a(i - 1:i + 1))
    b(i) = a(i - 1) + 2 * a(i) + a(i + 1)
  end do
  print *, sum(b)

  next = 0; histogram = 0; total = 0; product = 1; low = 1000; high = 0; bits = 0; short = 0
  parity = .false.; flag = .false.; p = 0
  !$acc parallel loop copy(next, total, product, low, high, bits, short, parity, flag, p) private(seen)
  do i = 1, n
    !$acc atomic
    histogram(bin(i)) = histogram( BIN(i) ) + 1
    !$acc atomic update
    total = i + total
    !$acc atomic
    product = product * merge(2, 1, i <= 10)
    !$acc end atomic
    !$acc atomic
    low = min(a(i) + 3, low, i + 1)
    !$acc atomic
    bits = ior(bits, i)
    !$acc atomic
    short = short - 2
    !$acc atomic
    high = high + 1.75
    !$acc atomic
    parity = i < 8 .neqv. parity
    !$acc atomic write
    flag = n > 1
    !$acc atomic capture
    next = next + 1
    tickets(i) = next
    !$acc end atomic
    !$acc atomic capture
    seen = p
    p = p + 2
    !$acc end atomic
    b(i) = seen
    !$acc atomic read
    seen = seed(3)
    b(i) = b(i) + seen
  end do
  print *, histogram, nint(total), nint(product), low, bits, short, high, parity, flag
  print *, sum(tickets), maxval(tickets), sum(b)
end program
