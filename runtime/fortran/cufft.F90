! cuFFT under the names of NVIDIA's module. It holds constants and interfaces alone: the calls go
! straight to the library, which -cudalib=cufft links. Arrays are the device's, of any rank and type,
! since a transform may work in place.

#define BEGIN(title, arguments) integer(c_int) function title arguments bind(c, name="title"); import
#define TRANSFORM(title) BEGIN(title, (plan, idata, odata)); integer(c_int), value :: plan
#define DIRECTED(title) BEGIN(title, (plan, idata, odata, direction)); \
  integer(c_int), value :: plan, direction

module cufft
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_size_t
  implicit none
  private :: c_int, c_int64_t, c_size_t

  integer(c_int), parameter :: CUFFT_FORWARD = -1, CUFFT_INVERSE = 1
  integer(c_int), parameter :: CUFFT_C2C = 41, CUFFT_R2C = 42, CUFFT_C2R = 44
  integer(c_int), parameter :: CUFFT_Z2Z = 105, CUFFT_D2Z = 106, CUFFT_Z2D = 108
  enum, bind(c)
    enumerator :: CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE
    enumerator :: CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED
    enumerator :: CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA
  end enum

  interface
    BEGIN(cufftPlan1d, (plan, nx, ffttype, batch))
      integer(c_int), intent(out) :: plan
      integer(c_int), value :: nx, ffttype, batch
    end function

    ! As in C, the last size is that of the fastest dimension.
    BEGIN(cufftPlan2d, (plan, nx, ny, ffttype))
      integer(c_int), intent(out) :: plan
      integer(c_int), value :: nx, ny, ffttype
    end function

    BEGIN(cufftPlan3d, (plan, nx, ny, nz, ffttype))
      integer(c_int), intent(out) :: plan
      integer(c_int), value :: nx, ny, nz, ffttype
    end function

    BEGIN(cufftPlanMany, (plan, rank, n, inembed, istride, idist, onembed, ostride, odist, ffttype, batch))
      integer(c_int), intent(out) :: plan
      integer(c_int), value :: rank, istride, idist, ostride, odist, ffttype, batch
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: n, inembed, onembed
      integer(c_int), intent(in) :: n(*)
      integer(c_int), intent(in), optional :: inembed(*), onembed(*)
    end function

    BEGIN(cufftGetSize, (plan, workSize))
      integer(c_int), value :: plan
      integer(c_size_t), intent(out) :: workSize
    end function

    BEGIN(cufftSetStream, (plan, stream))
      integer(c_int), value :: plan
      integer(c_int64_t), value :: stream
    end function

    BEGIN(cufftDestroy, (plan))
      integer(c_int), value :: plan
    end function

    DIRECTED(cufftExecC2C)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function

    DIRECTED(cufftExecZ2Z)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function

    TRANSFORM(cufftExecR2C)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function

    TRANSFORM(cufftExecC2R)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function

    TRANSFORM(cufftExecD2Z)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function

    TRANSFORM(cufftExecZ2D)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: idata, odata
      type(*) :: idata(*), odata(*)
    end function
  end interface
end module cufft
