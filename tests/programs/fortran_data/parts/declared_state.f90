module declared_state
  implicit none
  integer :: offset
  integer, allocatable :: table(:)
  integer, private :: primes(6) = [2, 3, 5, 7, 11, 13]
  !$acc declare create(offset, table) copyin(primes)
contains
  integer function look_up(index)
    !$acc routine seq
    integer, value :: index
    look_up = offset + 10 * table(index) + primes(index) + size(table)
  end function
end module
