! The module nvlamath gives LAPACK's names to entries of runtime/start/lapack.c, which take present
! arrays where they are. Their interfaces are implicit, as those of LAPACK's own routines are.

module gangway_lapack_entries
  use, intrinsic :: iso_c_binding, only: c_int32_t
  implicit none
  private :: c_int32_t

  ! Tells the runtime to follow which copy of present data is the latest.
  integer(c_int32_t), private :: in_use
  common /gangway_module_in_use/ in_use
  bind(c) :: /gangway_module_in_use/

  external :: gangway_sgemm, gangway_dgemm, gangway_cgemm, gangway_zgemm
  external :: gangway_sgetrf, gangway_dgetrf, gangway_cgetrf, gangway_zgetrf
  external :: gangway_sgetrs, gangway_dgetrs, gangway_cgetrs, gangway_zgetrs
  external :: gangway_sgesv, gangway_dgesv, gangway_cgesv, gangway_zgesv
  external :: gangway_spotrf, gangway_dpotrf, gangway_cpotrf, gangway_zpotrf
  external :: gangway_spotrs, gangway_dpotrs, gangway_cpotrs, gangway_zpotrs
  external :: gangway_sposv, gangway_dposv, gangway_cposv, gangway_zposv
  external :: gangway_sgeqrf, gangway_dgeqrf, gangway_cgeqrf, gangway_zgeqrf
  external :: gangway_sormqr, gangway_dormqr, gangway_cunmqr, gangway_zunmqr
  external :: gangway_sgesvd, gangway_dgesvd, gangway_cgesvd, gangway_zgesvd
  external :: gangway_ssyevd, gangway_dsyevd, gangway_cheevd, gangway_zheevd
end module gangway_lapack_entries

module nvlamath
  use gangway_lapack_entries, only: &
    sgemm => gangway_sgemm, dgemm => gangway_dgemm, &
    cgemm => gangway_cgemm, zgemm => gangway_zgemm, &
    sgetrf => gangway_sgetrf, dgetrf => gangway_dgetrf, &
    cgetrf => gangway_cgetrf, zgetrf => gangway_zgetrf, &
    sgetrs => gangway_sgetrs, dgetrs => gangway_dgetrs, &
    cgetrs => gangway_cgetrs, zgetrs => gangway_zgetrs, &
    sgesv => gangway_sgesv, dgesv => gangway_dgesv, &
    cgesv => gangway_cgesv, zgesv => gangway_zgesv, &
    spotrf => gangway_spotrf, dpotrf => gangway_dpotrf, &
    cpotrf => gangway_cpotrf, zpotrf => gangway_zpotrf, &
    spotrs => gangway_spotrs, dpotrs => gangway_dpotrs, &
    cpotrs => gangway_cpotrs, zpotrs => gangway_zpotrs, &
    sposv => gangway_sposv, dposv => gangway_dposv, &
    cposv => gangway_cposv, zposv => gangway_zposv, &
    sgeqrf => gangway_sgeqrf, dgeqrf => gangway_dgeqrf, &
    cgeqrf => gangway_cgeqrf, zgeqrf => gangway_zgeqrf, &
    sormqr => gangway_sormqr, dormqr => gangway_dormqr, &
    cunmqr => gangway_cunmqr, zunmqr => gangway_zunmqr, &
    sgesvd => gangway_sgesvd, dgesvd => gangway_dgesvd, &
    cgesvd => gangway_cgesvd, zgesvd => gangway_zgesvd, &
    ssyevd => gangway_ssyevd, dsyevd => gangway_dsyevd, &
    cheevd => gangway_cheevd, zheevd => gangway_zheevd
  implicit none
end module nvlamath
