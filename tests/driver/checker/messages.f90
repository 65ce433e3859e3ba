program messages
  use mpi
  implicit none
  real(8) :: a(8) = 0, b(8) = 0
  integer :: error
  call mpi_init(error)
  !$acc data copy(a, b)
  !$acc kernels
  a = 1
  !$acc end kernels
  call mpi_allreduce(a, b, 8, mpi_real8, mpi_sum, mpi_comm_self, error) ! fault: host reads a(1)
  !$acc update self(a)
  call mpi_allreduce(a, b, 8, mpi_real8, mpi_sum, mpi_comm_self, error) ! mark: received
  !$acc kernels
  a = b ! fault: b(1), which is newer on the host | at @received
  !$acc end kernels
  !$acc end data
  call mpi_finalize(error)
  print '(a)', 'done'
end program
