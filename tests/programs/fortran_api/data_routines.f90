! The data routines in each of their forms, seen through copies that the host cannot reach.
! devices: emulate nvidia
program data_routines
  use openacc
  use, intrinsic :: iso_c_binding
  implicit none
  type point
    real(8) :: x
    integer(2) :: tag
  end type
  real(8), allocatable :: a(:, :)
  type(point) :: points(3)
  integer :: counts(-2:5), back(8), scalar, i
  character(3) :: words(2)
  type(c_devptr) :: first
  type(c_ptr) :: second

  allocate (a(0:3, 2:4), source=1d0)
  call acc_copyin(a)
  print *, acc_is_present(a), acc_is_present(a(:, 3)), acc_is_present(a(3, 4), 8), &
    acc_is_present(a(3, 4), 9_8)
  a = 2
  call acc_update_self(a(:, 3))
  call acc_update_device(a(0, 4), 16)
  call acc_update_host_async(a(1, 4), 16_8, 1)
  call acc_wait(1)
  print '(12f3.0)', a
  call acc_pcopyin(a)
  call acc_copyout(a)
  print *, acc_is_present(a)
  call acc_present_or_create(a(0, 2), bytes=size(a) * 8)
  call acc_copyout_finalize_async(a, async_arg=2_8)
  call acc_wait_all()
  print '(12f3.0, l2)', a, acc_is_present(a)

  points = [(point(i, int(10 * i, 2)), i=1, 3)]
  words = ['one', 'two']
  scalar = 7
  call acc_copyin_async(points, 1)
  call acc_copyin(words)
  call acc_copyin(scalar)
  call acc_wait_async(1, 2)
  call acc_wait(2)
  points = point(0, 0_2)
  words = ''
  scalar = 0
  call acc_copyout(points)
  call acc_copyout_finalize(words)
  call acc_copyout_async(scalar, acc_async_sync)
  print '(3(f3.0, i3), 2(1x, a), i2)', points, words, scalar

  counts = [(i, i=1, 8)]
  call assumed_size(counts)
  call acc_create(counts(3:2))
  print *, acc_is_present(counts)
  call acc_delete_finalize(counts)
  print *, acc_is_present(counts), c_associated(acc_deviceptr(counts))

  first = acc_malloc(c_sizeof(counts))
  second = acc_malloc(32)
  call acc_memcpy_to_device(first, counts, 32)
  call acc_memcpy_device_async(second, first, 32_8, 3)
  call acc_memcpy_from_device_async(back, second, 32, 3)
  call acc_wait(3)
  print '(8i2)', back
  back = 0
  call acc_map_data(back, second, 32)
  call acc_update_self(back(3:4))
  print '(8i2, 2l2)', back, c_associated(acc_deviceptr(back), second), &
    c_associated(acc_hostptr(second))
  call acc_unmap_data(back)
  call acc_free(first)
  call acc_free(second)
  print *, acc_bytesalloc() == 0, c_associated(c_null_devptr)
contains
  subroutine assumed_size(values)
    integer :: values(*)
    call acc_create(values, 32)
  end subroutine
end program
