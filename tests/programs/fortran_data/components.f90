! Allocatable and pointer components at any depth, by manual deep copy.
! remark: Loop is parallelizable
! no-remark: prevents parallelization
program components
  use openacc
  implicit none
  type :: field
    integer :: tag
    real(8), allocatable :: values(:, :)
    real(8), pointer :: weights(:) => null()
    integer, allocatable :: scale
  end type
  type :: tile
    character(3) :: name
    class(field), allocatable :: density
  end type
  type :: chunk
    integer :: count
    type(tile), allocatable :: tiles(:)
  end type
  type(chunk) :: mesh
  real(8), target :: first(0:3), second(0:3)
  integer :: t, i, j

  first = [1, 2, 3, 4]
  second = -first
  mesh%count = 2
  allocate(mesh%tiles(0:1))
  !$acc enter data copyin(mesh, mesh%tiles, first, second)
  do t = 0, 1
    allocate(mesh%tiles(t)%density)
    allocate(mesh%tiles(t)%density%values(0:3, t:2), mesh%tiles(t)%density%scale)
    mesh%tiles(t)%density%scale = t + 1
    mesh%tiles(t)%density%weights => first
    !$acc enter data copyin(mesh%tiles(t)%density)
    !$acc enter data create(mesh%tiles(t)%density%values) copyin(mesh%tiles(t)%density%scale) &
    !$acc   attach(mesh%tiles(t)%density%weights)
  end do
  call acc_detach(mesh%tiles(1)%density%weights)
  mesh%tiles(1)%density%weights => second
  if (mesh%count > 1) call acc_attach(mesh%tiles(1)%density%weights)

  !$acc parallel loop gang present(mesh)
  do t = 0, mesh%count - 1
    associate (density => mesh%tiles(t)%density)
      !$acc loop vector collapse(2)
      do j = lbound(density%values, 2), ubound(density%values, 2)
        do i = 0, 3
          density%values(i, j) = density%weights(i) * density%scale + j
        end do
      end do
    end associate
  end do

  do t = 0, 1
    !$acc kernels present(mesh)
    do j = t, 2
      do i = 0, 3
        mesh%tiles(t)%density%values(i, j) = 2 * mesh%tiles(t)%density%values(i, j)
      end do
    end do
    !$acc end kernels
    !$acc exit data copyout(mesh%tiles(t)%density%values) delete(mesh%tiles(t)%density%scale) &
    !$acc   detach(mesh%tiles(t)%density%weights)
    print '(*(i0, :, 1x))', nint(mesh%tiles(t)%density%values)
  end do
  !$acc exit data delete(mesh%tiles, mesh, first, second)
end program
