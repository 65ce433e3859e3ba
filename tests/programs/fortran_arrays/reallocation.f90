! Device code cannot allocate, so an assignment that would reallocate its target stops the program.
! fails: reallocation.f90:25: runtime error: 'g%a' is not allocated with the shape of the right side
! no-remark: serial kernel
! remark: 20, Loop is parallelizable
program reallocation
  implicit none
  type grid
    integer, allocatable :: a(:)
  end type
  type(grid) :: g
  integer, allocatable :: b(:), c(:), none(:), empty(:)
  integer :: i
  allocate (g%a(20), b(0:19), c(30), none(5:1), empty(0))
  b = 1; c = 2
  !$acc kernels
  g%a = b + 1
  none = empty
  !$acc end kernels
  !$acc kernels
  b = g%a * [(i, i = 1, 20)]
  !$acc end kernels
  print '(i0)', sum(b)
  flush (6)
  !$acc kernels
  g%a = c
  !$acc end kernels
end program
