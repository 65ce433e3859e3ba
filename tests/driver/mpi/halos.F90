! Device buffers through each of MPI's Fortran bindings, on two ranks.
program halos
#if BINDING == 8
  use mpi_f08
#elif BINDING == 90
  use mpi
#endif
  use openacc
  implicit none
#if BINDING == 77
  include 'mpif.h'
#endif
#if BINDING == 8
  type(mpi_request) :: requests(4)
  type(mpi_datatype) :: row
#else
  integer :: requests(4), row
#endif
  real(8), allocatable :: a(:, :), sums(:)
  integer :: rank, error

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call acc_set_device_num(mod(rank, acc_get_num_devices(acc_device_nvidia)), acc_device_nvidia)
  allocate(a(10, 6), sums(2))
  call mpi_type_vector(4, 1, 10, mpi_real8, row, error)
  call mpi_type_commit(row, error)

  !$acc data copyout(a, sums)
  !$acc kernels
  a = rank + 1
  sums = rank + 1
  !$acc end kernels
  !$acc host_data use_device(a, sums)
  call mpi_irecv(a(:, 1), 10, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(1), error)
  call mpi_irecv(a(1, 2), 1, row, 1 - rank, 1, mpi_comm_world, requests(2), error)
  call mpi_isend(a(:, 6), 10, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(3), error)
  call mpi_isend(a(10, 2), 1, row, 1 - rank, 1, mpi_comm_world, requests(4), error)
  call mpi_allreduce(mpi_in_place, sums, 2, mpi_real8, mpi_sum, mpi_comm_world, error)
  !$acc end host_data
  ! The gaps of a row that is on its way.
  !$acc kernels
  a(2:9, 2:5) = 100
  !$acc end kernels
  call mpi_waitall(4, requests, mpi_statuses_ignore, error)
  !$acc end data

  if (rank == 0) print '(i0, 1x, i0)', nint(sum(a)), nint(sum(sums))
  call mpi_finalize(error)
end program
