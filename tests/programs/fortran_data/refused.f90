! What cannot be carried out, or resolved, is an error on its own line.
subroutine clauses(a, n)
  implicit none
  type :: cell
    real, allocatable :: values(:)
  end type
  type(cell) :: cells(4)
  integer :: n, i
  real :: a(*), b(10)
  !$acc data copy(missing) ! error: missing
  !$acc end data
  !$acc enter data copyin(a) ! error: the size of 'a' in 'copyin' is not known
  !$acc update self(a(2:)) ! error: needs its last upper bound
  !$acc update self(b(1, 2)) ! error: 'b'
  !$acc update self(cells(1)%valeus) ! error: valeus
  !$acc enter data attach(b) ! error: neither a pointer nor allocatable
  !$acc update self(b) async(1.5) ! error: not a scalar integer
  !$acc update self(b + 1) ! error: not a variable
  !$acc data copy(b)
  if (n > 1) return ! error: 'return' cannot leave a 'data' construct
  !$acc end data
  !$acc parallel loop default(none) copy(b)
  do i = 1, 10
    b(i) = n ! error: 'n'
  end do
end subroutine
