! Long implied do loops are constants, or stay loops where they are too long to fold.
program long_constructors
  implicit none
  integer :: i, j
  integer, parameter :: squares(1000) = [(i * i, i = 1, 1000)]
  integer :: pairs(2000), table(30, 40), total
  character(2) :: names(300)

  !$acc kernels
  pairs = [(i, -squares(i), i = 1, 1000)]
  table = reshape([((100 * j + i, i = 1, 30), j = 1, 40)], [30, 40])
  !$acc end kernels
  !$acc serial copy(total)
  total = sum([(mod(i, 7), i = 1, 700)]) + size([(i, i = 1, 900, 2)])
  select case (total)
  case (sum([(mod(i, 2), i = 1, 5100)]))
    total = -total
  end select
  total = total + count([(mod(i, 3) == 0, i = 1, 60000)])
  names = [('ab', 'cd', i = 1, 150)]
  !$acc end serial
  print '(*(i0, 1x))', pairs(1999:), table(29, 38), total
  print '(*(a))', names(298:)
end program
