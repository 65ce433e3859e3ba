! Deep copy of allocatable and pointer components. No region reaches `unused`.
! flags: -ta=tesla:deepcopy -acc=multicore,host,emulate
module model
  implicit none
  type cell
    real(8), allocatable :: c(:), unused(:)
    real(8), pointer :: shared(:, :) => null()
    integer, allocatable :: factor
  end type
  type tile
    real(8), allocatable :: density(:)
  end type
  type mesh
    type(cell), allocatable :: b(:)
    type(tile), allocatable :: tiles(:)
  end type
  type node
    integer :: value
    type(node), pointer :: next => null()
  end type
contains
  subroutine sweep(a)
    class(mesh), intent(inout) :: a
    integer :: i, j
    !$acc parallel loop present(a)
    do i = lbound(a%b, 1), ubound(a%b, 1)
      if (.not. allocated(a%b(i)%c)) cycle
      do j = 1, size(a%b(i)%c)
        a%b(i)%c(j) = a%b(i)%c(j) + a%b(i)%shared(2, j) * a%b(i)%factor
      end do
    end do
  end subroutine

  subroutine by_another_name(values)
    real(8) :: values(4)
    !$acc kernels present(values)
    values = values + 1
    !$acc end kernels
  end subroutine
end module

program components
  use model
  implicit none
  type(mesh) :: a
  real(8), target :: table(3, 8)
  type(node), pointer :: first, last
  integer :: i, j, total

  table = reshape([(i, i=1, 24)], shape(table))
  allocate (a%b(0:4), a%tiles(2))
  a%tiles(2)%density = [1, 2, 3, 4]
  do i = 0, 4
    if (i /= 2) a%b(i)%c = [(j, j=1, i + 2)]
    allocate (a%b(i)%unused(100000), a%b(i)%factor)
    a%b(i)%factor = i
    a%b(i)%shared => table
  end do

  !$acc data copy(a)
  call sweep(a)
  call by_another_name(a%tiles(2)%density)
  !$acc update self(a)
  print '(2f7.1)', a%b(4)%c(6), a%tiles(2)%density(1)
  a%b(4)%factor = 100
  !$acc update device(a)
  call sweep(a)
  call by_another_name(a%tiles(2)%density)
  !$acc end data
  print '(2f7.1)', a%b(4)%c(6), a%tiles(2)%density(1)

  !$acc enter data copyin(a%b(3:4))
  !$acc parallel loop present(a%b(3:4))
  do i = 3, 4
    a%b(i)%c(1) = -i
  end do
  !$acc exit data copyout(a%b(3:4))

  !$acc parallel loop
  do i = 0, 1
    a%b(i)%c(2) = a%b(i + 3)%c(1)
  end do
  print '(2f7.1)', a%b(0)%c(2), a%b(1)%c(2)

  allocate (first)
  first%value = 1
  last => first
  do i = 2, 5
    allocate (last%next)
    last => last%next
    last%value = i
  end do
  last%next => first
  !$acc serial copy(first) copyout(total)
  total = first%next%next%value + first%next%next%next%next%next%value
  first%next%next%next%next%value = 50
  !$acc end serial
  print '(i0, 1x, i0)', total, last%value
end program
