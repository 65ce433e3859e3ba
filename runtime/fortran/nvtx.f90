! Named ranges and marks for gwprof and Nsight, under the names of NVIDIA's module. It holds types
! and interfaces alone, so a program links nothing for it but libgangway.

module nvtx
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int16_t, c_int64_t, c_null_ptr, c_ptr
  implicit none
  private :: c_char, c_int, c_int16_t, c_int64_t, c_null_ptr, c_ptr

  type, bind(c) :: nvtxRangeId
    integer(c_int64_t) :: id
  end type nvtxRangeId

  type, bind(c) :: nvtxEventAttributes
    integer(c_int16_t) :: version = 3, size = 48
    integer(c_int) :: category = 0, colorType = 1, color = 0, payloadType = 0, reserved0 = 0
    integer(c_int64_t) :: payload = 0
    integer(c_int) :: messageType = 1
    type(c_ptr) :: message = c_null_ptr ! text that ends in c_null_char
  end type nvtxEventAttributes

  interface
    ! The id, an integer of any kind, picks a colour for Nsight.
    subroutine nvtxStartRange(label, id) bind(c, name="gangway_f_nvtx_begin")
      import
      character(kind=c_char, len=*), intent(in) :: label
      type(*), dimension(..), intent(in), optional :: id
    end subroutine nvtxStartRange

    subroutine nvtxEndRange() bind(c, name="gangway_f_nvtx_end")
    end subroutine nvtxEndRange

    integer(c_int) function nvtxRangePushEx(event) bind(c, name="nvtxRangePushEx")
      import
      type(nvtxEventAttributes), intent(in) :: event
    end function nvtxRangePushEx

    integer(c_int) function nvtxRangePop() bind(c, name="nvtxRangePop")
      import
    end function nvtxRangePop

    type(nvtxRangeId) function nvtxRangeStartEx(event) bind(c, name="nvtxRangeStartEx")
      import
      type(nvtxEventAttributes), intent(in) :: event
    end function nvtxRangeStartEx

    subroutine nvtxRangeEnd(range) bind(c, name="nvtxRangeEnd")
      import
      type(nvtxRangeId), value :: range
    end subroutine nvtxRangeEnd

    subroutine nvtxMarkEx(event) bind(c, name="nvtxMarkEx")
      import
      type(nvtxEventAttributes), intent(in) :: event
    end subroutine nvtxMarkEx
  end interface

  interface nvtxRangePush
    integer(c_int) function nvtxRangePushA(label) bind(c, name="gangway_f_nvtx_push")
      import
      character(kind=c_char, len=*), intent(in) :: label
    end function nvtxRangePushA
  end interface nvtxRangePush

  interface nvtxRangeStart
    type(nvtxRangeId) function nvtxRangeStartA(label) bind(c, name="gangway_f_nvtx_start")
      import
      character(kind=c_char, len=*), intent(in) :: label
    end function nvtxRangeStartA
  end interface nvtxRangeStart

  interface nvtxMark
    subroutine nvtxMarkA(label) bind(c, name="gangway_f_nvtx_mark")
      import
      character(kind=c_char, len=*), intent(in) :: label
    end subroutine nvtxMarkA
  end interface nvtxMark
end module nvtx
