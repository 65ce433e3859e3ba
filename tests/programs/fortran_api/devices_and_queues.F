! The header in fixed form, with default integers and reals of 8 bytes.
! flags: -i8 -r8 -Wall -Wno-c-binding-type -Werror
      program queues
      implicit none
      include 'openacc_lib.h'
      integer device, number, waits(3)
      real values(4)
      character(40) name, none
      logical inside

      device = acc_get_device_type()
      call acc_init(device)
      number = acc_get_device_num(device)
      call acc_set_device_num(number, device)
      print '(3l2)', acc_get_num_devices(device) .gt. number,
     &    openacc_version .eq. _OPENACC, acc_on_device(acc_device_host)
      call acc_get_property_string(number, device, acc_property_name,
     &    name)
      call acc_get_property_string(99, device, acc_property_name, none)
      print '(3l2)', name .ne. '', none .eq. '',
     &    acc_get_property(number, device, acc_property_processors)
     &    .gt. 0

      call acc_set_default_async(5)
      values = 1.5
      call acc_copyin_async(values, acc_async_noval)
      call acc_wait_all_async(6)
      waits = [acc_async_sync, 6, acc_async_sync]
      print '(3i3)', acc_get_default_async(), acc_wait_any(3, waits),
     &    acc_wait_any(1, waits)
      call acc_wait_device(5, number)
      print '(3l2)', acc_async_test(5), acc_async_test_all(),
     &    acc_is_present(values(1), 4 * 8)

c$acc serial present(values) copyout(inside)
      inside = acc_on_device(acc_device_not_host)
      values(4) = 2 * values(1)
c$acc end serial
      call acc_copyout(values)
      print '(4f4.1, l2)', values,
     &    inside .eqv. device .eq. acc_device_nvidia
      call acc_shutdown(device)
      end
