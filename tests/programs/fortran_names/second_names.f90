! A region reaches one variable by two names.
! no-remark: warning
! remark: reduction(+:total)
module blocks
  integer :: p, whole(8), z
  common /one/ p
  common /many/ whole
contains
  subroutine store_second(value)
    !$acc routine seq
    integer :: value, low(2), high(6)
    common /many/ low, high
    high(1) = value
  end subroutine
end module

program second_names
  use blocks
  use blocks, only: z1 => z, z2 => z
  type box
    integer :: n, total, cells(8)
  end type
  type(box) :: b
  integer, target :: aimed
  integer, pointer :: arrow
  integer :: r, s, i
  p = 1
  call common_scalars
  call common_parts
  call extended_block
  z1 = 1
  !$acc serial copyout(r)
  z1 = 5; r = z2
  !$acc end serial
  print *, 'renamed', r
  s = 1
  associate (same => s)
    !$acc serial copyout(r)
    same = 5; r = s
    !$acc end serial
    print *, 'associated', r
  end associate
  whole = 1
  associate (second => whole(2))
    !$acc kernels
    second = 5; r = whole(2)
    !$acc end kernels
    print *, 'element', r
  end associate
  aimed = 1
  arrow => aimed
  !$acc serial copy(aimed, r)
  arrow = 5; r = aimed
  !$acc end serial
  print *, 'pointer', r
  b = box(8, 0, 3)
  associate (total => b%total)
    !$acc kernels
    total = 5; r = b%total
    !$acc end kernels
    print *, 'component', r
  end associate
  call other_components
contains
  subroutine common_scalars
    integer :: q
    common /one/ q
    !$acc serial copyout(r)
    q = 5; r = p
    !$acc end serial
    print *, 'common', r, p
    !$acc kernels
    p = 6; r = q
    !$acc end kernels
    print *, 'common', r, q
  end subroutine
  subroutine common_parts
    integer :: first, second, third, rest(5)
    common /many/ first, second, third, rest
    whole = 1
    !$acc kernels
    second = 5; r = whole(2)
    !$acc end kernels
    print *, 'in an array', r
    !$acc kernels
    call store_second(7); r = third
    !$acc end kernels
    print *, 'by a routine', r
    !$acc kernels
    do i = 1, 5
      rest(i) = whole(i + 2) + 1
    end do
    !$acc end kernels
    print *, 'arrays', whole
  end subroutine
  subroutine extended_block
    integer :: before, a, after, both(2)
    common /tied/ before, a, after
    equivalence (a, both(1))
    before = 2; after = 1
    !$acc kernels
    both(before) = 5; r = after
    !$acc end kernels
    print *, 'extended', r
  end subroutine
  ! Names for other components do not hold the loop back.
  subroutine other_components
    associate (n => b%n, total => b%total)
      !$acc kernels
      do i = 1, n
        total = total + b%cells(i)
      end do
      !$acc end kernels
    end associate
    print *, 'apart', b%total
  end subroutine
end program
