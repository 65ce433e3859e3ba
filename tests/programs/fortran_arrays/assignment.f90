! Array assignment: sections, overlap, vector subscripts, constructors and components.
program assignment
  implicit none
  type particle
    real(8) :: mass
    integer :: tag
    real(8) :: speed(3)
  end type
  type grid
    integer, allocatable :: cells(:, :)
    integer :: edge(0:19)
  end type
  integer, parameter :: primes(12) = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
  integer :: a(20), b(-5:14), m(12, 0:11), order(12), i, n, k
  integer, target :: t(40)
  integer, pointer :: p(:), q(:)
  integer(1) :: bytes(20)
  complex :: z(20)
  logical(1) :: flags(20)
  type(particle) :: swarm(20)
  type(grid) :: g

  n = 20
  k = 3
  order = [5, 2, 9, 1, 12, 7, 3, 11, 4, 10, 6, 8]
  allocate (g%cells(-1:10, 2:13))

  !$acc kernels
  a = [(i * i, i = 1, n)]
  b = 2 * a - k
  a(2:n) = a(1:n - 1)
  b = b(14:-5:-1)
  a(1:n:2) = a(2:n:2) + 1
  a(n:k) = -1
  b = b + b(0)
  !$acc end kernels
  print '(20i5)', a, b

  !$acc kernels
  m = spread(primes, 2, 12) + spread([(100 * i, i = 0, 11)], 1, 12)
  m(:, k) = m(:, k + 1) * 2
  m(1, :) = m(:, 1)
  m = transpose(m)
  m(order, 2) = primes
  ! gfortran gets this one wrong: it reads subscripts that it has already changed.
  order(order) = m(order(12:1:-1), 2)
  a = [a(11:), 0, (i, -i, i = 1, k), b(:-3)]
  !$acc end kernels
  print '(12i6)', m, order
  print '(20i5)', a

  t = [(i, i = 1, 40)]
  p => t(1:39:2)
  q => t(30:11:-1)
  !$acc kernels copy(t)
  p = q + 100
  t(1:20) = p
  !$acc end kernels
  print '(20i5)', t
  q => t(21:40)
  p => t(20:1:-1)
  !$acc kernels copy(t)
  p = q - p
  where (q > 60) p = q
  !$acc end kernels
  print '(20i5)', t(:20)

  !$acc kernels copy(g, g%cells)
  g%cells = reshape([(i, i = 1, 144)], [12, 12], order=[2, 1])
  g%edge = cshift(a, k) + eoshift(a, -2, 7)
  g%edge(0:11) = g%edge(0:11) + g%cells(0, :)
  g%cells(:, 2:12) = g%cells(:, 3:13)
  swarm%tag = g%edge
  swarm%mass = swarm(n:1:-1)%tag / 2.0d0
  swarm%speed(2) = swarm%mass + 1
  bytes = int(mod(a, 11), 1) * 3_1
  z = cmplx(a, bytes)
  z%im = z%re - z%im
  flags = bytes > 5 .neqv. a > 0
  !$acc end kernels
  print '(12i5)', g%cells(:, 2), g%cells(:, 13)
  print '(20i5)', swarm%tag, bytes, nint(aimag(z))
  print '(10f8.1)', swarm%speed(2)
  print '(20l2)', flags
  order = [5, 2, 9, 1, 12, 7, 3, 11, 4, 10, 6, 8]
  !$acc kernels
  g%cells(order - 2, 4) = primes
  !$acc end kernels
  print '(12i5)', g%cells(:, 4)

  ! Inside loops: short sections, and overlap that runs either way.
  !$acc parallel loop
  do i = 1, n
    swarm(i)%speed = [1.0d0, 2.0d0, dble(i)] * swarm(i)%mass
    swarm(i)%speed(1:2) = [swarm(i)%speed(2), swarm(i)%speed(1)]
    swarm(i)%speed = swarm(i)%speed(3:1:-1) + dot_product(swarm(i)%speed, swarm(i)%speed)
  end do
  print '(3f14.2)', swarm(1)%speed, swarm(n)%speed
  !$acc parallel loop
  do i = 0, 11
    m(2:n - 8, i) = m(1:n - 9, i)
    m(1:n - 10, i) = m(3:n - 8, i) + 1
    m(2:n - 9, i) = m(1:n - 10, i) + m(3:n - 8, i)
  end do
  print '(12i6)', m
  !$acc serial
  m(2:, 1:) = m(:11, :10)
  m(2:, :10) = m(:11, 1:)
  swarm(2:) = swarm(:n - 1)
  swarm(1) = particle(1.5d0, -7, 0.25d0)
  !$acc end serial
  print '(12i6)', m
  print '(f8.2, i5, 3f12.2)', swarm(1:3)
end program
