! Encodes the interface in a volume fraction with ghost cells, with a model that was fitted before.
! gfortran field.f90 $(pkg-config --libs shrom-c)

! The part of <shrom/shrom.h> that is needed here.
module shrom
  use iso_c_binding
  implicit none

  type, bind(c) :: shrom_shape
    type(c_ptr) :: points, offsets
    integer(c_ptrdiff_t) :: bodies
  end type

  type, bind(c) :: shrom_pose
    real(c_double) :: x, y, size, angle
  end type

  type, bind(c) :: shrom_field
    type(c_ptr) :: values
    integer(c_ptrdiff_t) :: nx, ny, stride
    real(c_double) :: x0, y0, dx, dy, level
    integer(c_int) :: inside_below
  end type

  interface
    type(c_ptr) function shrom_message() bind(c)
      import
    end function
    integer(c_int) function shrom_model_load(path, model) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: model
    end function
    integer(c_ptrdiff_t) function shrom_model_dimension(model) bind(c)
      import
      type(c_ptr), value :: model
    end function
    integer(c_int) function shrom_workspace_new(workspace) bind(c)
      import
      type(c_ptr), intent(out) :: workspace
    end function
    integer(c_int) function shrom_trace_field(field, workspace, shape) bind(c)
      import
      type(shrom_field), intent(in) :: field
      type(c_ptr), value :: workspace
      type(shrom_shape), intent(out) :: shape
    end function
    integer(c_int) function shrom_encode(model, shape, workspace, code, pose) bind(c)
      import
      type(c_ptr), value :: model, workspace
      type(shrom_shape), intent(in) :: shape
      real(c_float), intent(out) :: code(*)
      type(shrom_pose), intent(out) :: pose
    end function
    subroutine shrom_model_free(model) bind(c)
      import
      type(c_ptr), value :: model
    end subroutine
    subroutine shrom_workspace_free(workspace) bind(c)
      import
      type(c_ptr), value :: workspace
    end subroutine
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine check(status)
    use iso_fortran_env, only: error_unit
    integer(c_int), intent(in) :: status
    character(kind=c_char), pointer :: message(:)
    if (status == 0) return
    call c_f_pointer(shrom_message(), message, [strlen(shrom_message())])
    write (error_unit, '(*(a))') message
    stop 1
  end subroutine

end module

program field
  use shrom
  implicit none
  integer, parameter :: nx = 120, ny = 60
  real(c_double), parameter :: h = 1.5_c_double
  real(c_double), target :: fraction(0:nx + 1, 0:ny + 1)
  real(c_float), allocatable :: code(:)
  character(len=4096) :: path
  type(c_ptr) :: model, workspace
  type(shrom_shape) :: outline
  type(shrom_pose) :: pose
  integer :: i, j

  if (command_argument_count() /= 1) error stop 'usage: example-fortran MODEL'
  call get_command_argument(1, path)
  call check(shrom_model_load(trim(path)//c_null_char, model))
  call check(shrom_workspace_new(workspace))
  allocate (code(shrom_model_dimension(model)))

  ! A drop of radius 30 with a satellite of radius 10 behind it. Cell (i, j) lies at (i h, j h).
  do concurrent(i=0:nx + 1, j=0:ny + 1)
    fraction(i, j) = max(30 - hypot(i*h - 120, j*h - 45), 10 - hypot(i*h - 40, j*h - 45))/h + 0.5_c_double
  end do
  fraction = min(1.0_c_double, max(0.0_c_double, fraction))

  call check(shrom_trace_field(shrom_field(c_loc(fraction(1, 1)), nx, ny, nx + 2, h, h, h, h, 0.5_c_double, 0), &
                               workspace, outline))
  call check(shrom_encode(model, outline, workspace, code, pose))
  print '(i0, a, f0.1, a, f0.1, a, *(f7.2))', outline%bodies, ' bodies, centroid (', pose%x, ', ', pose%y, '), code', code

  call shrom_workspace_free(workspace)
  call shrom_model_free(model)
end program
