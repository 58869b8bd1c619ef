! Matrices in and out.

  subroutine test_forms()
    integer, parameter :: by_columns(*) = [1, 6, 2, 4, 5, 7, 3, 8]
    integer(c_int64_t), parameter :: long_offsets(*) = offsets, long_columns(*) = columns
    type(bitspmv_build_options) :: options
    type(bitspmv_matrix) :: a
    type(bitspmv_info) :: info
    integer, pointer :: gpu_columns(:)
    ELEMENT, pointer :: gpu_values(:)

    options%device = device
    call bitspmv_create(a, BITSPMV_CSR, 4, 5, offsets, columns, values, options)
    call check_matrix(a, wide, "CSR")
    call bitspmv_get_info(a, info)
    call check(info%type == ELEMENT_TYPE .and. info%device == device, "the type and the device")
    call check(all([info%rows, info%cols, info%entries] == [4, 5, 8]), "the sizes")
    call bitspmv_create(a, BITSPMV_CSR, info%rows, 5, long_offsets, columns, values, options)
    call check_matrix(a, wide, "64-bit offsets")
    call bitspmv_create(a, BITSPMV_CSR, 4, info%cols, offsets, long_columns, values, options)
    call check_matrix(a, wide, "64-bit columns")
    call bitspmv_create(a, BITSPMV_CSR, 4, 5, long_offsets - 1, long_columns - 1, values, options, &
                        base=0)
    call check_matrix(a, wide, "64-bit indices from 0")
    call bitspmv_create(a, BITSPMV_CSC, 4, 5, [1, 3, 5, 6, 7, 9], rows(by_columns), &
                        values(by_columns), options)
    call check_matrix(a, wide, "CSC")
    call bitspmv_create(a, BITSPMV_COO, 4, 5, [rows(by_columns), rows], &
                        [columns(by_columns), columns], [values(by_columns), values], options)
    call check_matrix(a, 2*wide, "COO with duplicates")
    if (is_on_gpu()) then
      call c_f_pointer(device_memory(size(columns)*storage_size(columns)/8), gpu_columns, [8])
      call bitspmv_gpu_copy(gpu_columns, columns)
      gpu_values => placed(values)
      call bitspmv_create(a, BITSPMV_CSR, 4, 5, offsets, gpu_columns, gpu_values, options)
      call check_matrix(a, wide, "CSR in GPU memory")
    end if
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_triangle()
    type(bitspmv_matrix) :: a
    ELEMENT :: full(2, 2)

    full = reshape([beta, alpha, CONJUGATE(alpha), NUMBER(0, 0)], [2, 2])
    call bitspmv_create(a, BITSPMV_COO, 2, 2, [1, 2], [1, 1], [beta, alpha], &
                        bitspmv_build_options(device=device), symmetry=BITSPMV_HERMITIAN)
    call check_matrix(a, full, "a Hermitian triangle")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_export()
    type(bitspmv_matrix) :: a
    integer(c_int32_t), allocatable :: ia(:), ja(:)
    integer(c_int64_t), allocatable :: long_ia(:), long_ja(:)
    ELEMENT, allocatable :: stored(:)
    ELEMENT, pointer :: on_device(:)
    ELEMENT :: diagonal(4)
    integer :: i

    a = wide_matrix()
    call bitspmv_to_csr(a, ia, ja, stored)
    call check(all(ia == offsets) .and. all(ja == columns), "exported indices count from 1")
    call check(are_equal(stored, values), "exported values")
    call bitspmv_to_csr(a, long_ia, ja, stored, base=0)
    call check(all(long_ia == offsets - 1) .and. all(ja == columns - 1), "an export from 0")
    call bitspmv_to_csr(a, ia, long_ja, stored)
    call check(all(ia == offsets) .and. all(long_ja == columns), "an export of 64-bit columns")
    call bitspmv_to_csr(a, long_ia, long_ja, stored)
    call check(all(long_ia == offsets) .and. all(long_ja == columns), "a 64-bit export")

    diagonal = gamma
    on_device => placed(diagonal)
    call bitspmv_diagonal(a, diagonal)
    call check(are_equal(diagonal, [(wide(i, i), i=1, 4)]), "the diagonal")
    call bitspmv_diagonal(a, on_device, on_device=.true., stream=c_null_ptr)
    call check(holds(on_device, diagonal), "the diagonal on the device")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_update()
    type(bitspmv_matrix) :: a
    ELEMENT, pointer :: on_device(:)

    a = wide_matrix()
    call bitspmv_update_values(a, alpha*values)
    call check_matrix(a, alpha*wide, "new values")
    on_device => placed(beta*values)
    call bitspmv_update_values(a, on_device)
    call check_matrix(a, beta*wide, "new values from the device")
    call bitspmv_destroy(a)
  end subroutine
