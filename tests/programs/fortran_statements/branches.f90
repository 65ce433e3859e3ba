! select case, goto in all its forms, block and associate.
! flags: -std=legacy
program branches
  implicit none
  integer, parameter :: n = 24
  logical, parameter :: debugging = .false.
  integer :: a(n), b(n), c(n), grid(0:3, n), i, j, k
  character(4) :: words(4) = ['one ', 'two ', 'six ', 'zero']
  real :: x

  !$acc parallel loop
  do i = 1, n
    if (debugging) read (*, *) k
    choice: select case (i - 8)
    case (:-5)
      a(i) = 1
    case default
      a(i) = 2
    case (0, 2, 4:6)
      a(i) = 3
      if (i == 13) exit choice
      a(i) = 4
    case (12:)
      a(i) = 5
    end select choice
    select case (mod(i, 3) == 0)
    case (.true.)
      a(i) = a(i) + 10
    end select
    select case (words(mod(i, 4) + 1))
    case ('one')
      b(i) = 1
    case ('s':'u')
      b(i) = 2
    case default
      b(i) = 3
    end select
    if (i < 5) then
      c(i) = 1
    else if (i < 9) then
      c(i) = 2
    else
      c(i) = 3
    end if
  end do
  print '(24i3)', a, b, c

  !$acc kernels
  do 20 i = 1, n
    a(i) = 0
    if (mod(i, 5) == 0) goto 20
    k = i
10  a(i) = a(i) + 1
    k = k / 2
    if (k > 0) go to 10
20 continue
  do 70 i = 1, n
    b(i) = 0
    goto (30, 40, 30) mod(i, 5)
    b(i) = 50
30  b(i) = b(i) + 1
40  if (real(i - 12)) 50, 60, 70
50  b(i) = b(i) + 2
60  b(i) = b(i) + 4
70 c(i) = b(i) + 1
  do 80 j = 1, n
    do 80 i = 0, 3
      grid(i, j) = 0
      if (i == mod(j, 4)) goto 80
      grid(i, j) = i + j
80 continue
  !$acc end kernels
  print '(24i3)', a, b, c
  print *, sum(grid)

  !$acc parallel loop private(j, x)
  do i = 1, n
    j = 1
    associate (cell => grid(j, i), column => grid(:, i), twice => 2 * i)
      j = 2
      cell = twice
      column(4) = column(2) + size(column)
    end associate
    named: block
      integer :: j, squares(i)
      do j = 1, i
        squares(j) = j * j
      end do
      a(i) = sum(squares)
      if (i > 4) exit named
      a(i) = -a(i)
    end block named
    b(i) = j
    do x = 0.5, 2.0, 0.5
      b(i) = b(i) + nint(2 * x)
    end do
  end do
  print *, sum(grid), sum(a), sum(b)
end program
