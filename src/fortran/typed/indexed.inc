! The procedures that take or give index arrays, for one pair of kinds.

  subroutine CREATE(a, form, rows, cols, ia, ja, values, options, symmetry, base, type, status)
    type(bitspmv_matrix), intent(inout) :: a
    integer(c_int), intent(in) :: form
    class(*), intent(in) :: rows, cols
    integer(IA_KIND), intent(in), target :: ia(:)
    integer(JA_KIND), intent(in), target :: ja(:)
    ELEMENT, intent(in), target :: values(:)
    type(bitspmv_build_options), intent(in), optional :: options
    integer(c_int), intent(in), optional :: symmetry, base, type
    type(bitspmv_status), intent(out), optional :: status
    call create(a, form, rows, cols, described(ia), described(ja), described(values), options, &
                symmetry, base, type, status)
  end subroutine

  subroutine TO_CSR(a, ia, ja, values, base, stream, status)
    type(bitspmv_matrix), intent(in) :: a
    integer(IA_KIND), allocatable, intent(out) :: ia(:)
    integer(JA_KIND), allocatable, intent(out) :: ja(:)
    ELEMENT, allocatable, intent(out), target :: values(:)
    integer(c_int), intent(in), optional :: base
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    type(bitspmv_info) :: info
    integer(c_int64_t), allocatable :: offsets(:)
    integer(c_int32_t), allocatable :: columns(:)
    integer(c_int) :: first
    integer :: stat

    first = given_or(base, 1_c_int)
    call size_export(a, ELEMENT_TYPE, int(huge(ia), c_int64_t), first, matrix, info, outcome)
    if (is_ok(outcome)) then
      allocate (ia(info%rows + 1), ja(info%entries), values(info%entries), stat=stat)
      call check_allocation(outcome, stat, "the exported matrix")
    end if
    if (is_ok(outcome)) then
      call export(matrix, info, offsets, columns, described(values), stream, outcome)
    end if
    if (is_ok(outcome)) then
      ia(:) = int(offsets + first, IA_KIND)
      ja(:) = columns + first
    end if
    call report(outcome, "bitspmv_to_csr", status)
  end subroutine

#undef IA_KIND
#undef JA_KIND
#undef CREATE
#undef TO_CSR
