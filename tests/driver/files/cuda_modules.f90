! The modules cublas_v2 and cufft call the libraries themselves, so they need a real GPU.
program thin
  implicit none
  call products()
  call legacy_stream()
  call transforms()
contains
  subroutine products()
    use cublas_v2
    use openacc
    type(cublasHandle) :: handle
    real :: a(3, 4, 2), c(3, 3, 2), norm
    integer :: status(6)
    a(:, :, 1) = 1
    a(:, :, 2) = 2
    status(1) = cublasCreate(handle)
    status(2) = cublasSetStream(handle, acc_get_cuda_stream(acc_async_sync))
    !$acc data copyin(a) copyout(c)
    !$acc host_data use_device(a, c)
    status(3) = cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 3, 4, 1.0, a, 3, 12_8, &
                                          a, 3, 12_8, 0.0, c, 3, 9_8, 2)
    status(4) = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 3, 4, 1.0, a, 3, a, 3, 1.0, c, 3)
    status(5) = cublasSnrm2_v2(handle, 9, c, 1, norm)
    !$acc end host_data
    !$acc end data
    status(6) = cublasDestroy(handle)
    print '(a, l2, 3(1x, i0))', 'cublas_v2', all(status == CUBLAS_STATUS_SUCCESS), nint(c(3, 3, :)), nint(norm)
  end subroutine

  subroutine legacy_stream()
    use cublas
    use openacc
    real :: x(1000), y(1000)
    integer :: status
    status = cublasSetStream(cublasGetHandle(), acc_get_cuda_stream(3))
    !$acc data create(x) copyout(y)
    !$acc kernels async(3)
    x = 1
    y = 2
    !$acc end kernels
    !$acc host_data use_device(x, y)
    call cublasSaxpy(1000, 3.0, x, 1, y, 1)
    !$acc end host_data
    !$acc wait(3)
    !$acc end data
    print '(a, 2(1x, i0))', 'cublas', status, nint(sum(y))
  end subroutine

  subroutine transforms()
    use cufft
    real(8) :: signal(8, 4), back(8, 4)
    complex(8) :: spectrum(5, 4)
    complex :: line(16)
    integer :: plans(3), status(7), i
    call random_number(signal)
    line = [(exp((0, 1) * 8 * atan(1.0) * 3 * i / 16), i=0, 15)]
    status(1) = cufftPlan2d(plans(1), 4, 8, CUFFT_D2Z)
    status(2) = cufftPlanMany(plans(2), 2, [4, 8], [4, 5], 1, 20, [4, 8], 1, 32, CUFFT_Z2D, 1)
    status(3) = cufftPlan1d(plans(3), 16, CUFFT_C2C, 1)
    !$acc data copyin(signal) create(spectrum) copyout(back) copy(line)
    !$acc host_data use_device(signal, spectrum, back, line)
    status(4) = cufftExecD2Z(plans(1), signal, spectrum)
    status(5) = cufftExecZ2D(plans(2), spectrum, back)
    status(6) = cufftExecC2C(plans(3), line, line, CUFFT_FORWARD)
    !$acc end host_data
    !$acc end data
    status(7) = cufftDestroy(plans(1)) + cufftDestroy(plans(2)) + cufftDestroy(plans(3))
    print '(a, 2l2, 1x, i0)', 'cufft', all(status == CUFFT_SUCCESS), &
      all(abs(back / 32 - signal) < 1d-12), maxloc(abs(line))
  end subroutine
end program
