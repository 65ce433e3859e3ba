! Only the elements that a section names are moved, and data lives as long as its counts say.
! devices: nvidia emulate
program sections
  use openacc
  implicit none
  integer :: a(0:3, 2:4), b(10), total
  logical :: wanted
  common /pair/ b, total

  a = 1
  !$acc enter data copyin(a)
  !$acc kernels present(a)
  a = 2
  !$acc end kernels
  !$acc update self(a(1:2, 3:))
  print '(*(i0))', a
  !$acc update self(a(0, :))
  print '(*(i0))', a
  a = 3
  !$acc update device(a(3:0:-3, 2))
  !$acc enter data create(a(:, 3))
  !$acc exit data copyout(a)
  print '(l1, 1x, *(i0))', acc_is_present(a), a
  !$acc exit data copyout(a)
  print '(l1, 1x, *(i0))', acc_is_present(a), a

  b = 4
  total = 0
  !$acc data copy(/pair/)
  b = 0
  !$acc serial
  total = sum(b)
  !$acc end serial
  print '(i0)', total
  !$acc end data
  print '(i0, 1x, i0)', total, b(1)

  wanted = .false.
  !$acc data copyin(b(3:5)) if(wanted)
  print '(l1)', acc_is_present(b(3:5))
  !$acc end data
  !$acc data copyin(b(3:5)) if(.not. wanted)
  print '(2l1)', acc_is_present(b(3:5)), acc_is_present(b(6:6))
  !$acc end data
end program
