! Allocatable, pointer, module and automatic arrays, and components, with no data clauses.
! flags: -gpu=managed
module fields
  implicit none
  real(8) :: fixed(2000)
  real(8), allocatable :: weights(:)
  !$acc declare create(weights)
  type :: patch
    real(8), allocatable :: cells(:,:)
    type(patch), pointer :: next => null()
  end type
contains
  recursive function weight(i, depth) result(value)
    !$acc routine seq
    integer, value :: i, depth
    real(8) :: value
    value = weights(i)
    if (depth > 0) value = weight(i, depth - 1)
  end function

  subroutine smooth(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(*)
    real(8) :: work(n)
    integer :: i
    !$acc parallel loop
    do i = 1, n
      work(i) = a(n + 1 - i)
    end do
    !$acc parallel loop
    do i = 1, n
      a(i) = work(i) + 1
    end do
  end subroutine
end module

program allocatables
  use fields
  implicit none
  real(8), allocatable :: a(:), b(:)
  type(patch), allocatable, target :: patches(:)
  real(8) :: total
  integer :: i, p, unit

  allocate(a(30000))
  !$acc parallel loop
  do i = 1, size(a)
    a(i) = i
  end do
  call move_alloc(a, b)
  call smooth(b, size(b))
  b = [b, 5.0d0]
  !$acc kernels
  b = 2 * b
  fixed = 3
  !$acc end kernels
  call smooth(fixed, 2000)
  print '(a,3f9.1)', 'arrays', b(1), b(30001), fixed(2000)

  allocate(patches(6))
  do p = 1, 6
    allocate(patches(p)%cells(0:p, 3), source=1.0d0)
    patches(p)%next => patches(mod(p, 6) + 1)
  end do
  !$acc parallel loop
  do p = 1, 6
    do i = 0, p
      patches(p)%cells(i, 2) = patches(p)%next%cells(0, 1) + i
    end do
  end do
  deallocate(patches(2)%cells)
  allocate(patches(2)%cells(0:2, 3), source=10.0d0)
  total = 0
  !$acc parallel loop reduction(+:total)
  do p = 1, 6
    total = total + patches(p)%cells(p, 2)
  end do
  print '(a,f9.1)', 'components', total

  allocate(weights(4))
  weights = [1, 2, 3, 4]
  !$acc update device(weights)
  !$acc parallel loop
  do i = 1, 4
    b(i) = weight(i, 1)
  end do
  print '(a,f9.1)', 'routine', b(4)

  open(newunit=unit, status='scratch', form='unformatted')
  !$acc kernels
  b = 7
  !$acc end kernels
  write(unit) b
  !$acc kernels
  b = 0
  !$acc end kernels
  rewind(unit)
  read(unit) b
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, size(b)
    total = total + b(i)
  end do
  print '(a,f9.1)', 'files', total
end program
