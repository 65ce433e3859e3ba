! cuBLAS under the names of NVIDIA's modules. They hold types, constants and interfaces alone.
!
!   dgemm(...)               both modules     runtime/libraries/blas.c
!   cublasDgemm(...)         cublas           the same
!   cublasDgemm(h, ...)      cublas_v2        the library itself, which -cudalib=cublas links
!   cublasDgemm_v2(h, ...)   both modules     the same

#define KINDS c_char, c_double, c_double_complex, c_float, c_float_complex, c_int, c_int64_t, c_ptr
#define USE_KINDS use, intrinsic :: iso_c_binding, only: KINDS
#define ON_HANDLE(title, symbol, arguments) integer(c_int) function title arguments \
  bind(c, name="symbol"); import

! ---- The forms with BLAS's own arguments ----

#define NAME(title) title
module gangway_blas
  USE_KINDS
  implicit none
  private :: KINDS
#include "cublas_routines.inc"
end module gangway_blas
#undef NAME

#define NAME(title) cublas/**/title
module gangway_cublas_legacy
  USE_KINDS
  implicit none
  private :: KINDS
#include "cublas_routines.inc"
end module gangway_cublas_legacy
#undef NAME

! ---- The forms that take a handle, and return a status ----

#define TAKES_HANDLE

#define BATCHED(title, T) ON_HANDLE(title, title, (h, transa, transb, m, n, k, alpha, a, lda, \
  strideA, b, ldb, strideB, beta, c, ldc, strideC, batchCount)); type(cublasHandle), value :: h; \
  integer(c_int), value :: transa, transb, m, n, k, lda, ldb, ldc, batchCount; \
  integer(c_int64_t), value :: strideA, strideB, strideC; \
  T, intent(in) :: alpha, a(*), b(*), beta; T :: c(*); end function

#define NAME(title) cublas/**/title/**/_v2
module gangway_cublas_handles
  USE_KINDS
  use gangway_blas
  implicit none
  private :: KINDS

  type, bind(c) :: cublasHandle
    type(c_ptr) :: handle
  end type cublasHandle

  integer(c_int), parameter :: CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, &
    CUBLAS_STATUS_ALLOC_FAILED = 3, CUBLAS_STATUS_INVALID_VALUE = 7, &
    CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11, &
    CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR = 14, &
    CUBLAS_STATUS_NOT_SUPPORTED = 15
  integer(c_int), parameter :: CUBLAS_OP_N = 0, CUBLAS_OP_T = 1, CUBLAS_OP_C = 2
  integer(c_int), parameter :: CUBLAS_FILL_MODE_LOWER = 0, CUBLAS_FILL_MODE_UPPER = 1
  integer(c_int), parameter :: CUBLAS_DIAG_NON_UNIT = 0, CUBLAS_DIAG_UNIT = 1
  integer(c_int), parameter :: CUBLAS_SIDE_LEFT = 0, CUBLAS_SIDE_RIGHT = 1
  integer(c_int), parameter :: CUBLAS_POINTER_MODE_HOST = 0, CUBLAS_POINTER_MODE_DEVICE = 1

#include "cublas_routines.inc"

  interface
    ON_HANDLE(cublasCreate, cublasCreate_v2, (h))
      type(cublasHandle), intent(out) :: h
    end function

    ON_HANDLE(cublasDestroy, cublasDestroy_v2, (h))
      type(cublasHandle), value :: h
    end function

    ON_HANDLE(cublasSetStream, cublasSetStream_v2, (h, stream))
      type(cublasHandle), value :: h
      integer(c_int64_t), value :: stream
    end function

    ON_HANDLE(cublasGetStream, cublasGetStream_v2, (h, stream))
      type(cublasHandle), value :: h
      integer(c_int64_t), intent(out) :: stream
    end function

    ON_HANDLE(cublasSetPointerMode, cublasSetPointerMode_v2, (h, mode))
      type(cublasHandle), value :: h
      integer(c_int), value :: mode
    end function

    BATCHED(cublasSgemmStridedBatched, REAL_4)
    BATCHED(cublasDgemmStridedBatched, REAL_8)
    BATCHED(cublasCgemmStridedBatched, COMPLEX_4)
    BATCHED(cublasZgemmStridedBatched, COMPLEX_8)

    ! The handle of the forms that take none.
    type(cublasHandle) function cublasGetHandle() bind(c, name="gangway_cublas_handle")
      import
    end function

    ON_HANDLE(cublasInit, gangway_cublas_succeed, ())
    end function

    ON_HANDLE(cublasShutdown, gangway_cublas_succeed, ())
    end function
  end interface
end module gangway_cublas_handles
#undef NAME

module cublas
  use gangway_cublas_handles
  use gangway_cublas_legacy
  implicit none
end module cublas
