! What a store of integers may change of the members that a region reads.
! remark: Generating implicit copyout(holder%values(1:n))
program member_aliases
  implicit none
  type item
    integer :: place, other
  end type
  type holding
    real(8), pointer :: values(:)
    integer, pointer :: places(:)
  end type
  type(item), target :: items(4)
  type(item), pointer :: second
  type(holding) :: holder
  integer, pointer :: places(:)
  integer :: marks(8), i

  places => items%place
  holder%places => items%place
  second => items(2)

  call reset()
  !$acc serial copy(items, marks)
  do i = 1, 4
    places(i) = i + 2
    marks(items(2)%place) = i
  end do
  !$acc end serial
  print '(8i2)', marks

  call reset()
  !$acc serial copy(items, marks)
  do i = 1, 4
    places(i) = i + 3
    marks(second%place) = i
  end do
  !$acc end serial
  print '(8i2)', marks

  call reset()
  !$acc serial copy(items, marks) copyin(holder, holder%places)
  do i = 1, 4
    holder%places(i) = i + 4
    marks(items(2)%place) = i
  end do
  !$acc end serial
  print '(8i2)', marks

  call beside_a_descriptor(5)

contains

  subroutine reset()
    items = item(1, 0)
    marks = 0
  end subroutine

  ! The counts have the type of a descriptor's bounds.
  subroutine beside_a_descriptor(n)
    integer, intent(in) :: n
    integer(8), target :: counts(0:n)
    real(8), target :: values(n)

    holder%values => values
    !$acc kernels copyout(counts(0:0))
    counts(0) = n
    do i = 1, n
      holder%values(i) = 2 * i
    end do
    !$acc end kernels
    print '(6i3)', counts(0), nint(values)
  end subroutine
end program
