! Without deep copy, a component that was left out is named. One that no thread follows is harmless.
! devices: emulate nvidia
! fails: unmapped.f90:29: runtime error: the region follows a%b(3)%c, which is not present
! fails: -gpu=deepcopy
program unmapped
  implicit none
  type cell
    real, allocatable :: c(:)
  end type
  type mesh
    type(cell), allocatable :: b(:)
  end type
  type(mesh) :: a
  integer :: i

  allocate (a%b(3))
  do i = 1, 3
    allocate (a%b(i)%c(4), source=1.0)
  end do
  !$acc enter data copyin(a, a%b, a%b(1)%c, a%b(2)%c)
  !$acc parallel loop
  do i = 1, 2
    a%b(i)%c(1) = 5
  end do
  !$acc update self(a%b, a%b(2)%c)
  print '(2f4.1)', a%b(2)%c(1), a%b(3)%c(1)
  flush (6)

  !$acc parallel loop
  do i = 1, 3
    a%b(i)%c(1) = 6
  end do
end program
