! Allocatable components never overlap each other or a variable, so loops over the blocks of a grid
! hold parallel loops. Two blocks' components of one name may be the same.
! remark: 29, Loop is parallelizable
! remark: 30, Loop is parallelizable
! remark: 36, Loop carried dependence
program blocks
  implicit none
  type :: block_type
    integer :: n
    real(8), allocatable :: u(:, :), v(:, :)
  end type
  type(block_type) :: grid(3)
  real(8) :: weights(40)
  integer :: b, i, j

  weights = [(i, i = 1, 40)]
  !$acc enter data copyin(weights)
  do b = 1, 3
    grid(b)%n = 10 * b + 5
    allocate(grid(b)%u(grid(b)%n, grid(b)%n), source=1d0)
    allocate(grid(b)%v(0:grid(b)%n, grid(b)%n), source=1d0 * b)
  end do
  !$acc enter data copyin(grid)
  do b = 1, 3
    !$acc enter data copyin(grid(b)%u, grid(b)%v)
  end do
  !$acc kernels default(present)
  do b = 1, 3
    do j = 1, grid(b)%n
      do i = 1, grid(b)%n
        grid(b)%u(i, j) = grid(b)%u(i, j) + grid(b)%v(i - 1, j) * weights(j)
      end do
    end do
  end do
  do b = 1, 3
    do i = 2, 15
      grid(b)%u(i, 1) = grid(b)%u(i, 1) + grid(2)%u(i - 1, 1)
    end do
  end do
  !$acc end kernels
  do b = 1, 3
    !$acc exit data copyout(grid(b)%u) delete(grid(b)%v)
    print '(i0)', nint(sum(grid(b)%u))
  end do
end program
