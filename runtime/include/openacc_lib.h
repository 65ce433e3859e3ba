! The OpenACC runtime routines for Fortran, their older names, and the
! extensions that programs written for NVIDIA's compilers use. The
! module openacc is made of this file.
!
! It is valid in both source forms at any line length, so no line is
! continued. The constants equal those of openacc.h, and the routines
! are implemented in runtime/fortran/, under names that fit a line.
!
! An integer argument is declared type(*), so that it may be of any
! kind; the runtime checks that it is an integer. Each routine has an
! interface body of its own: through procedure(...), gfortran 12 passes
! descriptors at the first call only.

      integer, parameter :: openacc_version = 202211

      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4
! Wide enough for a CUDA stream.
      integer, parameter :: acc_handle_kind = 8

      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 3
      integer(4), parameter :: acc_device_nvidia = 4
      integer(4), parameter :: acc_device_radeon = 5
      integer(4), parameter :: acc_device_multicore = 6
      integer(4), parameter :: acc_device_emulated = 7
      integer(4), parameter :: acc_device_current = 10

      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_compute_capability = 256
      integer(4), parameter :: acc_property_processors = 257
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

      integer(8), parameter :: acc_async_noval = -1
      integer(8), parameter :: acc_async_sync = -2
      integer(8), parameter :: acc_async_default = -3

! ---- Devices ----

      interface
        function acc_get_device_type() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int) :: acc_get_device_type
        end function
        function acc_get_device() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int) :: acc_get_device
        end function
      end interface
      interface
        pure function acc_on_device(dev_type) bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int), value :: dev_type
          logical(4) :: acc_on_device
        end function
      end interface
      interface acc_get_num_devices
        function gangway_f_get_num_devices(dev_type) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: dev_type(..)
          integer(c_int) :: gangway_f_get_num_devices
        end function
      end interface
      interface acc_get_device_num
        function gangway_f_get_device_num(dev_type) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: dev_type(..)
          integer(c_int) :: gangway_f_get_device_num
        end function
      end interface
      interface acc_set_device_type
        subroutine gangway_f_set_device_type(dev_type) bind(c)
          type(*), intent(in) :: dev_type(..)
        end subroutine
      end interface
      interface acc_set_device
        procedure gangway_f_set_device_type
      end interface
      interface acc_init
        subroutine gangway_f_init(dev_type) bind(c)
          type(*), intent(in) :: dev_type(..)
        end subroutine
      end interface
      interface acc_shutdown
        subroutine gangway_f_shutdown(dev_type) bind(c)
          type(*), intent(in) :: dev_type(..)
        end subroutine
      end interface
      interface acc_set_device_num
        subroutine gangway_f_set_num(dev_num, dev_type) bind(c)
          type(*), intent(in) :: dev_num(..), dev_type(..)
        end subroutine
      end interface
      interface acc_init_device
        subroutine gangway_f_init_num(dev_num, dev_type) bind(c)
          type(*), intent(in) :: dev_num(..), dev_type(..)
        end subroutine
      end interface
      interface acc_shutdown_device
        subroutine gangway_f_stop_num(dev_num, dev_type) bind(c)
          type(*), intent(in) :: dev_num(..), dev_type(..)
        end subroutine
      end interface
      interface acc_get_property
        function gangway_f_size(dev_num, dev_type, property) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: dev_num(..), dev_type(..), property(..)
          integer(c_size_t) :: gangway_f_size
        end function
      end interface
      interface acc_get_property_string
      subroutine gangway_f_str(dev_num,dev_type,property,string) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: dev_num(..), dev_type(..), property(..)
          character(*, c_char), intent(out) :: string
        end subroutine
      end interface

! ---- Queues ----

      interface
        function acc_get_default_async() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int) :: acc_get_default_async
        end function
        function acc_async_test_all() bind(c)
          logical(4) :: acc_async_test_all
        end function
        subroutine acc_wait_all() bind(c)
        end subroutine
        subroutine acc_async_wait_all() bind(c)
        end subroutine
      end interface
      interface acc_async_test
        function gangway_f_test(wait_arg, dev_num) bind(c)
          type(*), intent(in) :: wait_arg(..)
          type(*), intent(in), optional :: dev_num(..)
          logical(4) :: gangway_f_test
        end function
      end interface
      interface acc_async_test_device
        procedure gangway_f_test
      end interface
      interface acc_async_test_all_device
        function gangway_f_test_all(dev_num) bind(c)
          type(*), intent(in) :: dev_num(..)
          logical(4) :: gangway_f_test_all
        end function
      end interface
      interface acc_wait
        subroutine gangway_f_wait(wait_arg, dev_num) bind(c)
          type(*), intent(in) :: wait_arg(..)
          type(*), intent(in), optional :: dev_num(..)
        end subroutine
      end interface
      interface acc_async_wait
        procedure gangway_f_wait
      end interface
      interface acc_wait_device
        procedure gangway_f_wait
      end interface
      interface acc_wait_all_device
        subroutine gangway_f_wait_all(dev_num) bind(c)
          type(*), intent(in) :: dev_num(..)
        end subroutine
      end interface
      interface acc_wait_async
        subroutine gangway_f_join(wait_arg, async_arg, dev_num) bind(c)
          type(*), intent(in) :: wait_arg(..), async_arg(..)
          type(*), intent(in), optional :: dev_num(..)
        end subroutine
      end interface
      interface acc_wait_device_async
        procedure gangway_f_join
      end interface
      interface acc_wait_all_async
        subroutine gangway_f_join_all(async_arg, dev_num) bind(c)
          type(*), intent(in) :: async_arg(..)
          type(*), intent(in), optional :: dev_num(..)
        end subroutine
      end interface
      interface acc_wait_all_device_async
        procedure gangway_f_join_all
      end interface
      interface acc_wait_any
        function gangway_f_any(count, wait_arg, dev_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: count(..), wait_arg(..)
          type(*), intent(in), optional :: dev_num(..)
          integer(c_int) :: gangway_f_any
        end function
      end interface
      interface acc_wait_any_device
        procedure gangway_f_any
      end interface
      interface acc_set_default_async
        subroutine gangway_f_set_default_async(async_arg) bind(c)
          type(*), intent(in) :: async_arg(..)
        end subroutine
      end interface

! ---- Data. Without bytes, the whole of data_arg is meant. Of the two
! integers of an async routine, one alone is the queue. ----

      interface acc_copyin
        subroutine gangway_f_in(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_pcopyin
        procedure gangway_f_in
      end interface
      interface acc_present_or_copyin
        procedure gangway_f_in
      end interface
      interface acc_create
        subroutine gangway_f_new(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_pcreate
        procedure gangway_f_new
      end interface
      interface acc_present_or_create
        procedure gangway_f_new
      end interface
      interface acc_copyout
        subroutine gangway_f_out(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_copyout_finalize
        subroutine gangway_f_outf(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_delete
        subroutine gangway_f_del(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_delete_finalize
        subroutine gangway_f_delf(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_update_device
        subroutine gangway_f_push(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_update_self
        subroutine gangway_f_pull(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_update_host
        procedure gangway_f_pull
      end interface
      interface acc_copyin_async
        subroutine gangway_f_in_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_create_async
        subroutine gangway_f_new_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_copyout_async
        subroutine gangway_f_out_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_copyout_finalize_async
        subroutine gangway_f_outf_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_delete_async
        subroutine gangway_f_del_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_delete_finalize_async
        subroutine gangway_f_delf_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_update_device_async
        subroutine gangway_f_push_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_update_self_async
        subroutine gangway_f_pull_q(data_arg, bytes, async_arg) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
      end interface
      interface acc_update_host_async
        procedure gangway_f_pull_q
      end interface
      interface acc_is_present
        function gangway_f_is_present(data_arg, bytes) bind(c)
          type(*), target :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
          logical(4) :: gangway_f_is_present
        end function
      end interface
      interface acc_attach
        subroutine gangway_f_attach(ptr_addr, async_arg) bind(c)
          type(*), target :: ptr_addr(..)
          type(*), intent(in), optional :: async_arg(..)
        end subroutine
      end interface
      interface acc_attach_async
        procedure gangway_f_attach
      end interface
      interface acc_detach
        procedure gangway_f_attach
      end interface
      interface acc_detach_async
        procedure gangway_f_attach
      end interface
      interface acc_detach_finalize
        procedure gangway_f_attach
      end interface
      interface acc_detach_finalize_async
        procedure gangway_f_attach
      end interface

! ---- Device addresses ----

      interface
        subroutine acc_free(data_dev) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev
        end subroutine
        function acc_hostptr(data_dev) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
      end interface
      interface acc_malloc
        function gangway_f_malloc(bytes) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: bytes(..)
          type(c_ptr) :: gangway_f_malloc
        end function
      end interface
      interface acc_deviceptr
        function gangway_f_deviceptr(data_arg) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), target :: data_arg(..)
          type(c_ptr) :: gangway_f_deviceptr
        end function
      end interface
      interface acc_map_data
        subroutine gangway_f_map(data_arg, data_dev, bytes) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), target :: data_arg(..)
          type(c_ptr), value :: data_dev
          type(*), intent(in), optional :: bytes(..)
        end subroutine
      end interface
      interface acc_unmap_data
        subroutine gangway_f_unmap(data_arg) bind(c)
          type(*), target :: data_arg(..)
        end subroutine
      end interface
      interface acc_memcpy_to_device
        subroutine gangway_f_put(dest, src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: dest
          type(*), target :: src(..)
          type(*), intent(in) :: bytes(..)
          type(*), intent(in), optional :: async_arg(..)
        end subroutine
      end interface
      interface acc_memcpy_to_device_async
        procedure gangway_f_put
      end interface
      interface acc_memcpy_from_device
        subroutine gangway_f_get(dest, src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), target :: dest(..)
          type(c_ptr), value :: src
          type(*), intent(in) :: bytes(..)
          type(*), intent(in), optional :: async_arg(..)
        end subroutine
      end interface
      interface acc_memcpy_from_device_async
        procedure gangway_f_get
      end interface
      interface acc_memcpy_device
        subroutine gangway_f_copy(dest, src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: dest, src
          type(*), intent(in) :: bytes(..)
          type(*), intent(in), optional :: async_arg(..)
        end subroutine
      end interface
      interface acc_memcpy_device_async
        procedure gangway_f_copy
      end interface
      interface acc_memcpy_d2d
        subroutine gangway_f_d2d(dest,src,bytes,to,from,queue) bind(c)
          type(*), target :: dest(..), src(..)
          type(*), intent(in) :: bytes(..), to(..), from(..)
          type(*), intent(in), optional :: queue(..)
        end subroutine
      end interface
      interface acc_memcpy_d2d_async
        procedure gangway_f_d2d
      end interface

! ---- CUDA, and extensions ----

      interface
        function acc_get_current_cuda_device() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_intptr_t) :: acc_get_current_cuda_device
        end function
        function acc_get_current_cuda_context() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_intptr_t) :: acc_get_current_cuda_context
        end function
        subroutine acc_present_dump() bind(c)
        end subroutine
        function acc_get_memory() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_size_t) :: acc_get_memory
        end function
        function acc_get_free_memory() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_size_t) :: acc_get_free_memory
        end function
        function acc_bytesalloc() bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_size_t) :: acc_bytesalloc
        end function
        subroutine acc_clear_freelists() bind(c)
        end subroutine
      end interface
      interface acc_get_cuda_stream
        function gangway_f_get_stream(async_arg) bind(c)
          use, intrinsic :: iso_c_binding
          type(*), intent(in) :: async_arg(..)
          integer(c_intptr_t) :: gangway_f_get_stream
        end function
      end interface
      interface acc_set_cuda_stream
        subroutine gangway_f_set_stream(async_arg, stream) bind(c)
          type(*), intent(in) :: async_arg(..), stream(..)
        end subroutine
      end interface
