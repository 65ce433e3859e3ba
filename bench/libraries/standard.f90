! matmul and dgetrf as a standard Fortran program has them. direct.c does the same by hand.
!
! usage: standard matmul|statement|dgetrf ORDER     prints the median time and a checksum
program standard
  implicit none
  integer, parameter :: runs = 9
  real(8), allocatable :: x(:, :), y(:, :), c(:, :), d(:, :)
  integer, allocatable :: pivots(:)
  real(8) :: seconds(0:runs), a, b, checksum
  character(16) :: problem, argument
  integer :: n, run, info, i
  integer(8) :: start, finish, rate

  call get_command_argument(1, problem)
  call get_command_argument(2, argument)
  read (argument, *) n
  allocate (x(n, n), y(n, n), c(n, n), d(n, n), pivots(n))
  if (problem /= 'dgetrf') then
    call fill(x, 1)
    call fill(y, 2)
    call fill(c, 3)
  end if
  a = 1.5d0
  b = -0.25d0
  info = 0

  do run = 0, runs
    if (problem == 'dgetrf') call fill(d, 1)
    call system_clock(start, rate)
    select case (problem)
    case ('matmul')
      d = matmul(x, y)
    case ('statement')
      d = a * matmul(transpose(x), y) + b * c
    case ('dgetrf')
      call dgetrf(n, n, d, n, pivots, info)
    end select
    call system_clock(finish)
    seconds(run) = real(finish - start, 8) / rate
  end do

  if (info /= 0) error stop 'the matrix is singular'
  checksum = 0
  do i = 1, n
    checksum = checksum + abs(d(i, i)) + abs(d(i, n))
  end do
  do run = 1, runs
    if (count(seconds(1:) < seconds(run)) <= runs / 2 .and. &
        count(seconds(1:) > seconds(run)) <= runs / 2) exit
  end do
  print '(2es24.15)', seconds(run), checksum

contains

  subroutine fill(matrix, seed)
    real(8), intent(out) :: matrix(n, n)
    integer, intent(in) :: seed
    integer(8) :: i, j
    do concurrent (j=1:n, i=1:n)
      matrix(i, j) = mod(mod(i * 7919 + j * j * 31 + i * j * seed, 1000003_8)**2, 1000003_8) &
                     / 1000003d0 - 0.5d0
    end do
  end subroutine
end program
