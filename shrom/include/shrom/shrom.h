/* The C interface, for C, Fortran, Python and whatever else can call C. docs/c-interface.md is its manual.
 *
 * Calls that can fail return a status, and then leave their outputs alone; shrom_message() says what went wrong.
 * Arrays are row-major. A pointer may be null only where a comment says so. Whatever is passed as const may be shared
 * by any number of threads; a workspace belongs to one thread at a time. */

#ifndef SHROM_SHROM_H
#define SHROM_SHROM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */

typedef enum shrom_status {
  SHROM_OK = 0,
  SHROM_BAD_INPUT = 1, /* Arguments, data or a file that cannot be used. */
  SHROM_CANCELLED = 2,
  SHROM_OUT_OF_MEMORY = 3,
  SHROM_FAILED = 4 /* A file that cannot be written, or a fit that diverged. */
} shrom_status;

typedef struct shrom_shapes shrom_shapes;
typedef struct shrom_model shrom_model;
typedef struct shrom_workspace shrom_workspace;

/* One frame, borrowed. Body b is the closed polygon of points offsets[b] to offsets[b + 1] - 1. */
typedef struct shrom_shape {
  const double* points;     /* x and y in turn. */
  const ptrdiff_t* offsets; /* bodies + 1 of them, ascending. */
  ptrdiff_t bodies;
} shrom_shape;

/* What a code leaves out: the centroid, the size, and the angle in radians if the model removes rotation. */
typedef struct shrom_pose {
  double x, y, size, angle;
} shrom_pose;

/* How a long call runs. A null pointer, like all zeros, means every core and no reports. */
typedef struct shrom_execution {
  int threads;
  /* May be null. Called now and then on the calling thread; returning 0 cancels the call. */
  int (*progress)(void* user, const char* stage, ptrdiff_t done, ptrdiff_t total);
  void* user;
} shrom_execution;

/* A solver's 2-D field, such as a volume fraction or a level set. The value at (x0 + i dx, y0 + j dy) is
 * values[i + j * stride], for i < nx and j < ny. */
typedef struct shrom_field {
  const double* values;
  ptrdiff_t nx, ny;
  ptrdiff_t stride; /* 0 means nx. A larger one steps over ghost cells. */
  double x0, y0, dx, dy;
  double level;
  int inside_below; /* 0 if bodies are where the field is above the level, and 1 if where it is below. */
} shrom_field;

/* NOLINTEND(readability-identifier-naming) */

const char* shrom_version(void);
/* Why this thread's last failed call failed. Valid until its next failure. */
const char* shrom_message(void);

/* Sets of shapes. Each *_free function accepts null. */

shrom_status shrom_shapes_new(shrom_shapes** shapes);
/* From a file or folder, in any format that needs no optional library. */
shrom_status shrom_shapes_read(const char* path, shrom_shapes** shapes);
/* As .npz, .csv, .txt or .svg. */
shrom_status shrom_shapes_write(const shrom_shapes* shapes, const char* path);
void shrom_shapes_free(shrom_shapes* shapes);

/* Appends a copy. All shapes are added before times or parameters are set. */
shrom_status shrom_shapes_add(shrom_shapes* shapes, const shrom_shape* shape);
/* One time for each shape, and the number of the film that it belongs to (null: all are of one film). */
shrom_status shrom_shapes_set_times(shrom_shapes* shapes, const double* times, const ptrdiff_t* sequences);
/* `names` are separated by commas, and `values` has a row for each shape. */
shrom_status shrom_shapes_set_parameters(shrom_shapes* shapes, const char* names, const double* values);

ptrdiff_t shrom_shapes_count(const shrom_shapes* shapes);
/* The result is valid until the set is changed or freed. */
shrom_status shrom_shapes_get(const shrom_shapes* shapes, ptrdiff_t index, shrom_shape* shape);

/* Models. */

/* `options` are those of `shrom fit`, as in "recipe=paper dim=3". Training goes on from the model `start`, and keeps
 * its state in the file `checkpoint`, which the caller removes once the model is saved. All three may be null. */
shrom_status shrom_fit(const shrom_shapes* shapes, const char* options, const shrom_model* start,
                       const char* checkpoint, const shrom_execution* execution, shrom_model** model);
shrom_status shrom_model_load(const char* path, shrom_model** model);
shrom_status shrom_model_save(const shrom_model* model, const char* path);
void shrom_model_free(shrom_model* model);

/* The numbers in a code, in a vector of features, and in a row of parameters. 0 for null. */
ptrdiff_t shrom_model_dimension(const shrom_model* model);
ptrdiff_t shrom_model_features(const shrom_model* model);
ptrdiff_t shrom_model_parameters(const shrom_model* model);
/* Null if there is no such parameter. The last is "time" if the corpus had times. */
const char* shrom_model_parameter_name(const shrom_model* model, ptrdiff_t index);

/* One shape at a time, on the calling thread. Encoding and decoding allocate nothing once the workspace has seen
 * shapes as large. */

shrom_status shrom_workspace_new(shrom_workspace** workspace);
void shrom_workspace_free(shrom_workspace* workspace);

/* The outlines where the field crosses its level, with holes filled. There may be none.
 * The result lies in the workspace, until it traces again. */
shrom_status shrom_trace_field(const shrom_field* field, shrom_workspace* workspace, shrom_shape* shape);
/* `pose` may be null. */
shrom_status shrom_encode(const shrom_model* model, const shrom_shape* shape, shrom_workspace* workspace, float* code,
                          shrom_pose* pose);
/* A null `pose` is the corpus's typical size at the origin. The result lies in the workspace, until it decodes again.
 */
shrom_status shrom_decode(const shrom_model* model, const float* code, const shrom_pose* pose,
                          shrom_workspace* workspace, shrom_shape* shape);
/* The derivative of the features by the code: features x dimension numbers. */
shrom_status shrom_decoder_jacobian(const shrom_model* model, const float* code, shrom_workspace* workspace,
                                    float* jacobian);

/* Many shapes at a time, in parallel. The caller frees each new set. */

/* One row for each shape, of NaN for an empty frame. `distances` are to the corpus, in radians; they and `poses` may
 * be null. */
shrom_status shrom_encode_all(const shrom_model* model, const shrom_shapes* shapes, const shrom_execution* execution,
                              float* codes, shrom_pose* poses, double* distances);
/* `poses` may be null. */
shrom_status shrom_decode_all(const shrom_model* model, const float* codes, const shrom_pose* poses, ptrdiff_t count,
                              const shrom_execution* execution, shrom_shapes** shapes);
/* Each observed film at each of `count` times. `options` are those of `shrom interpolate`, as in "conserve=area", or
 * null. The model may be null too. */
shrom_status shrom_interpolate(const shrom_model* model, const shrom_shapes* observed, const double* times,
                               ptrdiff_t count, const char* options, const shrom_execution* execution,
                               shrom_shapes** shapes);
/* One shape for each of `count` rows of parameters. Nine times in ten, 1 - IoU is below `errors`, unless `outside`
 * says that the row lies outside the sampled envelope. Both may be null. */
shrom_status shrom_predict(const shrom_model* model, const double* parameters, ptrdiff_t count,
                           const shrom_execution* execution, shrom_shapes** shapes, double* errors, int* outside);

#ifdef __cplusplus
}
#endif

#endif
