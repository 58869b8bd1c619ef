! The products, for vectors of any type. What C checks is left to it.
module bitspmv_detail_products
  use bitspmv_detail_arguments
  use bitspmv_detail_c
  use bitspmv_detail_constants
  use bitspmv_detail_handles
  use bitspmv_detail_messages, only: decimal
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: multiply_options, multiply, multiply_dot, residual, multiply_many, relax

  ! What every product hands to C.
  type :: operands
    type(matrix_handle) :: matrix
    type(staged) :: x, y
  end type

contains

  ! The workspace comes later, since it may be refused.
  type(c_multiply_options) function multiply_options(alpha, beta, op, stream, alpha_on_device, &
                                                     beta_on_device, result_on_device) result(how)
    type(*), intent(in), optional, target :: alpha, beta
    integer(c_int), intent(in), optional :: op
    type(c_ptr), intent(in), optional :: stream
    logical, intent(in), optional :: alpha_on_device, beta_on_device, result_on_device
    how = c_multiply_options(size=c_sizeof(how), op=given_or(op, BITSPMV_OP_NONE), &
                             alpha_on_device=flag(alpha_on_device), &
                             beta_on_device=flag(beta_on_device), &
                             result_on_device=flag(result_on_device), &
                             alpha=address_or_null(alpha), beta=address_or_null(beta), &
                             stream=stream_or_null(stream), workspace=c_null_ptr)
  end function

  subroutine open_operands(a, x, y, y_name, c, outcome)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, y
    character(len=*), intent(in) :: y_name
    type(operands), intent(inout), target :: c
    type(bitspmv_status), intent(inout) :: outcome

    call open_matrix(a, c%matrix, outcome)
    call check_type("x", x%type, c%matrix%vector_type, outcome)
    call stage(x, "x", c%matrix%is_on_gpu, c%x, outcome)
    call stage(y, y_name, c%matrix%is_on_gpu, c%y, outcome)
  end subroutine

  subroutine multiply(a, x, y, how, workspace, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, y
    type(c_multiply_options), value :: how
    type(bitspmv_workspace), intent(in), optional :: workspace
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(operands), target :: c

    call open_operands(a, x, y, "y", c, outcome)
    call open_workspace(workspace, how%workspace, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_multiply(c%matrix%address, c%x%first, c%x%count, c%y%first, &
                                      c%y%count, how))
    end if
    call copy_back(c%y, y, outcome)
    call report(outcome, "bitspmv_multiply", status)
  end subroutine

  subroutine multiply_dot(a, x, y, dot, how, workspace, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, y
    type(c_ptr), intent(in) :: dot
    type(c_multiply_options), value :: how
    type(bitspmv_workspace), intent(in), optional :: workspace
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(operands), target :: c

    call open_operands(a, x, y, "y", c, outcome)
    call open_workspace(workspace, how%workspace, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_multiply_dot(c%matrix%address, c%x%first, c%x%count, c%y%first, &
                                          c%y%count, dot, how))
    end if
    call copy_back(c%y, y, outcome)
    call report(outcome, "bitspmv_multiply_dot", status)
  end subroutine

  subroutine residual(a, x, b, r, norm, how, workspace, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, b, r
    type(c_ptr), intent(in) :: norm
    type(c_multiply_options), value :: how
    type(bitspmv_workspace), intent(in), optional :: workspace
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(operands), target :: c
    type(staged), target :: c_b

    call open_operands(a, x, r, "r", c, outcome)
    call open_workspace(workspace, how%workspace, outcome)
    call check_same_size(b, "b", r, "r", outcome)
    call stage(b, "b", c%matrix%is_on_gpu, c_b, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_residual(c%matrix%address, c%x%first, c%x%count, c_b%first, &
                                      c%y%first, c%y%count, norm, how))
    end if
    call copy_back(c%y, r, outcome)
    call report(outcome, "bitspmv_residual", status)
  end subroutine

  subroutine relax(a, x, y, b, scale, alpha, beta, gamma, stream, workspace, alpha_on_device, &
                   beta_on_device, gamma_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, y, b, scale
    type(*), intent(in), optional, target :: alpha, beta, gamma
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: alpha_on_device, beta_on_device, gamma_on_device
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(operands), target :: c
    type(staged), target :: c_b, c_scale
    type(c_relax_options) :: how

    call open_operands(a, x, y, "y", c, outcome)
    if (is_given(b)) call check_same_size(b, "b", y, "y", outcome)
    if (is_given(scale)) call check_same_size(scale, "scale", y, "y", outcome)
    call stage(b, "b", c%matrix%is_on_gpu, c_b, outcome)
    call stage(scale, "scale", c%matrix%is_on_gpu, c_scale, outcome)
    how = c_relax_options(size=c_sizeof(how), alpha_on_device=flag(alpha_on_device), &
                          beta_on_device=flag(beta_on_device), &
                          gamma_on_device=flag(gamma_on_device), b=c_b%first, scale=c_scale%first, &
                          alpha=address_or_null(alpha), beta=address_or_null(beta), &
                          gamma=address_or_null(gamma), stream=stream_or_null(stream), &
                          workspace=c_null_ptr)
    call open_workspace(workspace, how%workspace, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_relax(c%matrix%address, c%x%first, c%x%count, c%y%first, c%y%count, &
                                   how))
    end if
    call copy_back(c%y, y, outcome)
    call report(outcome, "bitspmv_relax", status)
  end subroutine

  ! The array with one vector in each column. By rows, the caller's has one in each row.
  subroutine read_vectors(array, order, order_name, vectors, outcome)
    type(section), intent(in) :: array
    integer(c_int), intent(in), optional :: order
    character(len=*), intent(in) :: order_name
    type(section), intent(out) :: vectors
    type(bitspmv_status), intent(inout) :: outcome

    select case (given_or(order, BITSPMV_ORDER_COLUMN_MAJOR))
    case (BITSPMV_ORDER_COLUMN_MAJOR)
      vectors = array
    case (BITSPMV_ORDER_ROW_MAJOR)
      vectors = transposed(array)
    case default
      call refuse(outcome, order_name//" has the unknown value "//decimal(int(order, c_int64_t)))
    end select
  end subroutine

  type(c_dense_layout) function layout(vectors, for_c)
    type(section), intent(in) :: vectors
    type(staged), intent(in) :: for_c
    layout = c_dense_layout(size=c_sizeof(layout), order=for_c%order, rows=vectors%extents(1), &
                            cols=vectors%extents(2), stride=for_c%stride)
  end function

  subroutine multiply_many(a, x, y, x_order, y_order, how, workspace, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: x, y
    integer(c_int), intent(in), optional :: x_order, y_order
    type(c_multiply_options), value :: how
    type(bitspmv_workspace), intent(in), optional :: workspace
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(operands), target :: c
    type(section) :: inputs, outputs

    call open_matrix(a, c%matrix, outcome)
    call open_workspace(workspace, how%workspace, outcome)
    call check_type("x", x%type, c%matrix%vector_type, outcome)
    call read_vectors(x, x_order, "x_order", inputs, outcome)
    call read_vectors(y, y_order, "y_order", outputs, outcome)
    call stage_block(inputs, "x", c%matrix%is_on_gpu, c%x, outcome)
    call stage_block(outputs, "y", c%matrix%is_on_gpu, c%y, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_multiply_many(c%matrix%address, c%x%first, c%x%count, &
                                           layout(inputs, c%x), c%y%first, c%y%count, &
                                           layout(outputs, c%y), how))
    end if
    call copy_back(c%y, outputs, outcome)
    call report(outcome, "bitspmv_multiply_many", status)
  end subroutine
end module
