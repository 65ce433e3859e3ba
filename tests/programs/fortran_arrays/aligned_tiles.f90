! Tiles start where the stored array's rows do, whatever its lower bound, and cover each element once.
! devices: emulate nvidia
! env: NV_ACC_NOTIFY=1
! stderr: grid=8 block=128
program aligned_tiles
  implicit none
  real(8), allocatable :: a(:, :)
  integer :: i, j
  allocate (a(-2:253, 16), source=0d0)
  !$acc parallel loop collapse(2)
  do j = 1, 16
    do i = -1, 253
      a(i, j) = a(i, j) + 1
    end do
  end do
  print '(i0, 1x, i0)', count(a == 1), count(a(-2, :) == 0)
end program
