! The routines of cublas.F90, each described once. That file includes this one for each way to call
! them, after it has defined NAME, and perhaps TAKES_HANDLE.

#ifdef TAKES_HANDLE
#define HANDLE h,
#define ANSWER , res
#define INTEGERS integer(c_int), value ::
#define OPTIONS INTEGERS
#define BOUND(title) bind(c, name="cublas"//"title"//"_v2"); import; type(cublasHandle), value :: h
#define ACTION(title) integer(c_int) function NAME(title)
#define END_ACTION end function
#define QUERY(title, A) ACTION(title)
#define END_QUERY(A) A :: res; end function
#else
#define HANDLE
#define ANSWER
#define INTEGERS integer(c_int), intent(in) ::
#define OPTIONS character(kind=c_char), intent(in) ::
#define BOUND(title) bind(c, name="gangway_cublas_"//"title"); import
#define ACTION(title) subroutine NAME(title)
#define END_ACTION end subroutine
#define QUERY(title, A) A function NAME(title)
#define END_QUERY(A) end function
#endif

#define REAL_4 real(c_float)
#define REAL_8 real(c_double)
#define COMPLEX_4 complex(c_float_complex)
#define COMPLEX_8 complex(c_double_complex)
#define REALS(F, s, d) F(s, REAL_4); F(d, REAL_8)
#define COMPLEXES(F, c, z) F(c, COMPLEX_4); F(z, COMPLEX_8)
#define ALL(F, s, d, c, z) F(s, REAL_4); F(d, REAL_8); F(c, COMPLEX_4); F(z, COMPLEX_8)

#define AXPY(title, T) ACTION(title)(HANDLE n, alpha, x, incx, y, incy) BOUND(title); \
  INTEGERS n, incx, incy; T, intent(in) :: alpha, x(*); T :: y(*); END_ACTION
#define COPY(title, T) ACTION(title)(HANDLE n, x, incx, y, incy) BOUND(title); \
  INTEGERS n, incx, incy; T :: x(*), y(*); END_ACTION
#define SCALE(title, T, A) ACTION(title)(HANDLE n, alpha, x, incx) BOUND(title); \
  INTEGERS n, incx; A, intent(in) :: alpha; T :: x(*); END_ACTION
#define SCAL(title, T) SCALE(title, T, T)
#define DOT(title, T) QUERY(title, T)(HANDLE n, x, incx, y, incy ANSWER) BOUND(title); \
  INTEGERS n, incx, incy; T, intent(in) :: x(*), y(*); END_QUERY(T)
#define MEASURE(title, T, A) QUERY(title, A)(HANDLE n, x, incx ANSWER) BOUND(title); \
  INTEGERS n, incx; T, intent(in) :: x(*); END_QUERY(A)
#define NORM(title, T) MEASURE(title, T, T)
#define GEMV(title, T) ACTION(title)(HANDLE trans, m, n, alpha, a, lda, x, incx, beta, y, incy) \
  BOUND(title); OPTIONS trans; INTEGERS m, n, lda, incx, incy; \
  T, intent(in) :: alpha, a(*), x(*), beta; T :: y(*); END_ACTION
#define GER(title, T) ACTION(title)(HANDLE m, n, alpha, x, incx, y, incy, a, lda) BOUND(title); \
  INTEGERS m, n, incx, incy, lda; T, intent(in) :: alpha, x(*), y(*); T :: a(*); END_ACTION
#define SYMV(title, T) ACTION(title)(HANDLE uplo, n, alpha, a, lda, x, incx, beta, y, incy) \
  BOUND(title); OPTIONS uplo; INTEGERS n, lda, incx, incy; \
  T, intent(in) :: alpha, a(*), x(*), beta; T :: y(*); END_ACTION
#define TRSV(title, T) ACTION(title)(HANDLE uplo, trans, diag, n, a, lda, x, incx) BOUND(title); \
  OPTIONS uplo, trans, diag; INTEGERS n, lda, incx; T, intent(in) :: a(*); T :: x(*); END_ACTION
#define GEMM(title, T) \
  ACTION(title)(HANDLE transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) BOUND(title); \
  OPTIONS transa, transb; INTEGERS m, n, k, lda, ldb, ldc; \
  T, intent(in) :: alpha, a(*), b(*), beta; T :: c(*); END_ACTION
#define SYMM(title, T) ACTION(title)(HANDLE side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc) \
  BOUND(title); OPTIONS side, uplo; INTEGERS m, n, lda, ldb, ldc; \
  T, intent(in) :: alpha, a(*), b(*), beta; T :: c(*); END_ACTION
#define RANK_K(title, T, A) ACTION(title)(HANDLE uplo, trans, n, k, alpha, a, lda, beta, c, ldc) \
  BOUND(title); OPTIONS uplo, trans; INTEGERS n, k, lda, ldc; A, intent(in) :: alpha, beta; \
  T, intent(in) :: a(*); T :: c(*); END_ACTION
#define SYRK(title, T) RANK_K(title, T, T)
#define TRSM(title, T) ACTION(title)(HANDLE side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb) \
  BOUND(title); OPTIONS side, uplo, trans, diag; INTEGERS m, n, lda, ldb; \
  T, intent(in) :: alpha, a(*); T :: b(*); END_ACTION

! A blank before a name would become a part of it.
interface
  ALL(AXPY,Saxpy,Daxpy,Caxpy,Zaxpy)
  ALL(COPY,Scopy,Dcopy,Ccopy,Zcopy)
  ALL(COPY,Sswap,Dswap,Cswap,Zswap)
  ALL(SCAL,Sscal,Dscal,Cscal,Zscal)
  SCALE(Csscal, COMPLEX_4, REAL_4)
  SCALE(Zdscal, COMPLEX_8, REAL_8)
  REALS(DOT,Sdot,Ddot)
  COMPLEXES(DOT,Cdotc,Zdotc)
  COMPLEXES(DOT,Cdotu,Zdotu)
  REALS(NORM,Snrm2,Dnrm2)
  MEASURE(Scnrm2, COMPLEX_4, REAL_4)
  MEASURE(Dznrm2, COMPLEX_8, REAL_8)
  REALS(NORM,Sasum,Dasum)
  MEASURE(Scasum, COMPLEX_4, REAL_4)
  MEASURE(Dzasum, COMPLEX_8, REAL_8)
  MEASURE(Isamax, REAL_4, integer(c_int))
  MEASURE(Idamax, REAL_8, integer(c_int))
  MEASURE(Icamax, COMPLEX_4, integer(c_int))
  MEASURE(Izamax, COMPLEX_8, integer(c_int))
  ALL(GEMV,Sgemv,Dgemv,Cgemv,Zgemv)
  REALS(GER,Sger,Dger)
  COMPLEXES(GER,Cgeru,Zgeru)
  COMPLEXES(GER,Cgerc,Zgerc)
  REALS(SYMV,Ssymv,Dsymv)
  COMPLEXES(SYMV,Chemv,Zhemv)
  ALL(TRSV,Strsv,Dtrsv,Ctrsv,Ztrsv)
  ALL(GEMM,Sgemm,Dgemm,Cgemm,Zgemm)
  ALL(SYMM,Ssymm,Dsymm,Csymm,Zsymm)
  COMPLEXES(SYMM,Chemm,Zhemm)
  ALL(SYRK,Ssyrk,Dsyrk,Csyrk,Zsyrk)
  RANK_K(Cherk, COMPLEX_4, REAL_4)
  RANK_K(Zherk, COMPLEX_8, REAL_8)
  ALL(TRSM,Strsm,Dtrsm,Ctrsm,Ztrsm)
end interface

#undef HANDLE
#undef ANSWER
#undef INTEGERS
#undef OPTIONS
#undef BOUND
#undef ACTION
#undef END_ACTION
#undef QUERY
#undef END_QUERY
