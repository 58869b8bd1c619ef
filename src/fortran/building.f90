! The procedures that make and change a matrix.
module bitspmv_detail_building
  use bitspmv_detail_arguments
  use bitspmv_detail_c
  use bitspmv_detail_constants
  use bitspmv_detail_handles
  use bitspmv_detail_messages, only: decimal
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: bitspmv_build_options, bitspmv_create_from_file
  public :: bitspmv_prepare_transpose, bitspmv_prepare_vectors
  public :: create, update_values

  type :: bitspmv_build_options
    integer(c_int) :: device = BITSPMV_DEVICE_CPU
    integer(c_int) :: ordinal = BITSPMV_CURRENT_GPU
    integer(c_int) :: blocks = BITSPMV_BLOCKS_AUTOMATIC
    integer(c_int) :: accumulate = BITSPMV_ACCUMULATE_SEGMENTED
    logical :: transpose = .false.
    logical :: updatable = .false.
    logical :: compress = .true.
    integer(c_int) :: threads = 0
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int64_t) :: expected_products = 1000
    integer(c_int64_t) :: vectors = 1
  end type

contains

  type(c_build_options) function for_c(options)
    type(bitspmv_build_options), intent(in), optional :: options
    type(bitspmv_build_options) :: given
    if (present(options)) given = options
    for_c = c_build_options(size=c_sizeof(for_c), device=given%device, ordinal=given%ordinal, &
                            blocks=given%blocks, accumulate=given%accumulate, &
                            transpose=flag(given%transpose), updatable=flag(given%updatable), &
                            compress=flag(given%compress), threads=given%threads, &
                            stream=given%stream, expected_products=given%expected_products, &
                            vectors=given%vectors)
  end function

  ! C takes the lengths of the index arrays on trust.
  subroutine check_indices(form, rows, cols, ia, ja, values, outcome)
    integer(c_int), intent(in) :: form
    integer(c_int64_t), intent(in) :: rows, cols
    type(section), intent(in) :: ia, ja, values
    type(bitspmv_status), intent(inout) :: outcome

    select case (form)
    case (BITSPMV_CSR)
      call check_offsets(rows, " rows")
      call check_same_size(ja, "columns", values, "values", outcome)
    case (BITSPMV_CSC)
      call check_offsets(cols, " columns")
      call check_same_size(ja, "row_indices", values, "values", outcome)
    case (BITSPMV_COO)
      call check_same_size(ia, "row_indices", values, "values", outcome)
      call check_same_size(ja, "columns", values, "values", outcome)
      if (ia%type /= ja%type) call refuse(outcome, "row_indices and columns must be of one kind")
    end select
  contains
    subroutine check_offsets(lines, what)
      integer(c_int64_t), intent(in) :: lines
      character(len=*), intent(in) :: what
      ! C refuses a dimension that is out of range, and says so.
      if (lines < 0 .or. lines > huge(0_c_int32_t) .or. ia%extents(1) == lines + 1) return
      call refuse(outcome, "offsets has "//decimal(ia%extents(1))//" elements, but "// &
                  decimal(lines)//what//" need "//decimal(lines + 1))
    end subroutine
  end subroutine

  subroutine create(a, form, rows, cols, ia, ja, values, options, symmetry, base, type, status)
    type(bitspmv_matrix), intent(inout) :: a
    integer(c_int), intent(in) :: form
    class(*), intent(in) :: rows, cols
    type(section), intent(in) :: ia, ja, values
    type(bitspmv_build_options), intent(in), optional :: options
    integer(c_int), intent(in), optional :: symmetry, base, type
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(staged), target :: c_ia, c_ja, c_values
    type(c_build_options) :: how
    type(c_view) :: view
    type(matrix_handle) :: matrix
    integer(c_int64_t) :: row_count, column_count

    call bitspmv_destroy(a)
    how = for_c(options)
    matrix = matrix_handle(vector_type=given_or(type, values%type), value_type=values%type, &
                           is_on_gpu=how%device == BITSPMV_DEVICE_CUDA)
    call read_integer(rows, "rows", row_count, outcome)
    call read_integer(cols, "cols", column_count, outcome)
    call check_indices(form, row_count, column_count, ia, ja, values, outcome)
    call stage(ia, "ia", matrix%is_on_gpu, c_ia, outcome)
    call stage(ja, "ja", matrix%is_on_gpu, c_ja, outcome)
    call stage(values, "values", matrix%is_on_gpu, c_values, outcome)
    ! C ignores the index array that the form lacks.
    view = c_view(size=c_sizeof(view), form=form, value_type=values%type, index_type=ja%type, &
                  offset_type=ia%type, base=given_or(base, 1_c_int), &
                  symmetry=given_or(symmetry, BITSPMV_GENERAL), rows=row_count, cols=column_count, &
                  entries=values%extents(1), offsets=c_ia%first, row_indices=c_ia%first, &
                  columns=c_ja%first, values=c_values%first)
    if (form == BITSPMV_CSC) view%row_indices = c_ja%first
    if (is_ok(outcome)) then
      call record(outcome, c_create(view, matrix%vector_type, how, matrix%address), &
                  has_subscripts=.true.)
    end if
    if (is_ok(outcome)) call adopt(a, matrix, outcome)
    call report(outcome, "bitspmv_create", status)
  end subroutine

  subroutine bitspmv_create_from_file(a, path, options, type, status)
    type(bitspmv_matrix), intent(inout) :: a
    character(len=*), intent(in) :: path
    type(bitspmv_build_options), intent(in), optional :: options
    integer(c_int), intent(in), optional :: type
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(c_build_options) :: how
    type(matrix_handle) :: matrix

    call bitspmv_destroy(a)
    how = for_c(options)
    matrix%vector_type = given_or(type, BITSPMV_F64)
    matrix%value_type = matrix%vector_type
    matrix%is_on_gpu = how%device == BITSPMV_DEVICE_CUDA
    call record(outcome, c_create_from_file(trim(path)//c_null_char, matrix%vector_type, how, &
                                            matrix%address))
    if (is_ok(outcome)) call adopt(a, matrix, outcome)
    call report(outcome, "bitspmv_create_from_file", status)
  end subroutine

  subroutine bitspmv_prepare_transpose(a, stream, status)
    type(bitspmv_matrix), intent(inout) :: a
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix

    call open_matrix(a, matrix, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_prepare_transpose(matrix%address, stream_or_null(stream)))
    end if
    call report(outcome, "bitspmv_prepare_transpose", status)
  end subroutine

  subroutine bitspmv_prepare_vectors(a, vectors, stream, status)
    type(bitspmv_matrix), intent(inout) :: a
    class(*), intent(in) :: vectors
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    integer(c_int64_t) :: count

    call open_matrix(a, matrix, outcome)
    call read_integer(vectors, "vectors", count, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_prepare_vectors(matrix%address, count, stream_or_null(stream)))
    end if
    call report(outcome, "bitspmv_prepare_vectors", status)
  end subroutine

  subroutine update_values(a, values, stream, status)
    type(bitspmv_matrix), intent(inout) :: a
    type(section), intent(in) :: values
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    type(staged), target :: c_values

    call open_matrix(a, matrix, outcome)
    call check_type("values", values%type, matrix%value_type, outcome)
    call stage(values, "values", matrix%is_on_gpu, c_values, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_update_values(matrix%address, c_values%first, c_values%count, &
                                           stream_or_null(stream)))
    end if
    call report(outcome, "bitspmv_update_values", status)
  end subroutine
end module
