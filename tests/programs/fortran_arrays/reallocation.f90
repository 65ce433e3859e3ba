! Device code cannot allocate, so an assignment that would reallocate its target stops the program.
! fails: reallocation.f90:27: runtime error: 'g%a' is not allocated with the shape of the right side
! no-remark: serial kernel
! remark: 21, Loop is parallelizable
! remark: 27, !$acc loop gang, vector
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
  ! The section of c that this would need ends far outside it.
  deallocate (g%a); allocate (g%a(50000000)); flush (6)
  !$acc parallel
  g%a = c
  !$acc end parallel
end program
