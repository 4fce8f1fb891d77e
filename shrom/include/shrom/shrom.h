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
typedef struct shrom_table shrom_table;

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

/* The contours of a shape that its code does not hold. */
typedef struct shrom_left_out {
  ptrdiff_t bodies, holes;
} shrom_left_out;

/* Something that the caller should know, and that did not stop the call. */
typedef struct shrom_notice {
  const char* kind; /* A fixed name, such as "far-codes". docs/embedding.md lists them. */
  const char* message;
  ptrdiff_t count;         /* How often it happened. */
  const ptrdiff_t* shapes; /* Null, or the positions of the `count` shapes that it concerns. */
} shrom_notice;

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

/* A solver's own grid, to be filled. The cell with its centre at (x0 + i dx, y0 + j dy) is values[i + j * stride], for
 * i < nx and j < ny. dx and dy may differ, and be negative. */
typedef struct shrom_grid {
  double* values;
  ptrdiff_t nx, ny;
  ptrdiff_t stride; /* 0 means nx. A larger one steps over ghost cells, which are left alone. */
  double x0, y0, dx, dy;
} shrom_grid;

/* NOLINTEND(readability-identifier-naming) */

const char* shrom_version(void);
/* Why this thread's last failed call failed. Valid until its next failure. */
const char* shrom_message(void);
/* The notices of this thread's last call that takes a shrom_execution, or reads. Valid until its next such call. */
ptrdiff_t shrom_notice_count(void);
shrom_status shrom_notice_get(ptrdiff_t index, shrom_notice* notice);

/* Sets of shapes. Each *_free function accepts null. */

shrom_status shrom_shapes_new(shrom_shapes** shapes);
/* From a file or folder, in any format that needs no optional library. */
shrom_status shrom_shapes_read(const char* path, shrom_shapes** shapes);
/* The same with the commands' options for reading, as in "split-bodies=on table=\"my runs.csv\"", or null. */
shrom_status shrom_shapes_read_with(const char* path, const char* options, const shrom_execution* execution,
                                    shrom_shapes** shapes);
/* As .npz, .csv, .txt, .svg, .npy (a field), .stl (bodies of revolution) or .dat (airfoils). */
shrom_status shrom_shapes_write(const shrom_shapes* shapes, const char* path);
/* The same with the commands' options for writing, as in "field=level-set cells=512x128 grid-box=0,0,8,2", or null. */
shrom_status shrom_shapes_write_with(const shrom_shapes* shapes, const char* path, const char* options);
void shrom_shapes_free(shrom_shapes* shapes);

/* Appends a copy. All shapes are added before anything is set for each of them. */
shrom_status shrom_shapes_add(shrom_shapes* shapes, const shrom_shape* shape);
/* One time for each shape, and the number of the film that it belongs to (null: all are of one film). */
shrom_status shrom_shapes_set_times(shrom_shapes* shapes, const double* times, const ptrdiff_t* sequences);
/* `names` are separated by commas, and `values` has a row for each shape. */
shrom_status shrom_shapes_set_parameters(shrom_shapes* shapes, const char* names, const double* values);
/* One text for each shape. Name sequences after setting times, which numbers them. */
shrom_status shrom_shapes_set_ids(shrom_shapes* shapes, const char* const* texts);
shrom_status shrom_shapes_set_labels(shrom_shapes* shapes, const char* const* texts);
shrom_status shrom_shapes_set_sequences(shrom_shapes* shapes, const char* const* texts);
/* Says that the outlines were traced from pixels of this size, so that their steps are smoothed and y points down.
 * The coordinates stay as they are. 0 means exact outlines. */
shrom_status shrom_shapes_set_pixel_size(shrom_shapes* shapes, double size);
/* Says that y points down, for pictures of exact outlines. */
shrom_status shrom_shapes_set_y_down(shrom_shapes* shapes);
/* Names the axis, mirrors, walls and units, as in "axis=y=0 wall=x=0 length-unit=mm". The shapes that the set has by
 * now are closed along those lines, and unfolded if they are halves. */
shrom_status shrom_shapes_set_domain(shrom_shapes* shapes, const char* options);
/* The value of one of those options, or null. It is valid until this thread's next such call. */
const char* shrom_shapes_domain(const shrom_shapes* shapes, const char* name);

ptrdiff_t shrom_shapes_count(const shrom_shapes* shapes);
/* The result is valid until the set is changed or freed. */
shrom_status shrom_shapes_get(const shrom_shapes* shapes, ptrdiff_t index, shrom_shape* shape);
/* So are these. They are null, or 0, if the set has no such thing. */
const char* shrom_shapes_id(const shrom_shapes* shapes, ptrdiff_t index);
const char* shrom_shapes_label(const shrom_shapes* shapes, ptrdiff_t index);
const char* shrom_shapes_sequence(const shrom_shapes* shapes, ptrdiff_t index);
const double* shrom_shapes_times(const shrom_shapes* shapes);
ptrdiff_t shrom_shapes_parameters(const shrom_shapes* shapes);
const char* shrom_shapes_parameter_name(const shrom_shapes* shapes, ptrdiff_t index);
const double* shrom_shapes_parameter_values(const shrom_shapes* shapes); /* A row for each shape. */
double shrom_shapes_pixel_size(const shrom_shapes* shapes);
int shrom_shapes_y_down(const shrom_shapes* shapes);

/* Tables of results, with the columns of the commands' CSV files. What they return is valid until they are freed. */

ptrdiff_t shrom_table_rows(const shrom_table* table);
ptrdiff_t shrom_table_columns(const shrom_table* table);
const char* shrom_table_name(const shrom_table* table, ptrdiff_t column);
/* One number a row, or NaN where there is none. Null unless there is a column of numbers with that name. */
const double* shrom_table_numbers(const shrom_table* table, const char* name);
/* Null unless there is a column of text with that name, and such a row. */
const char* shrom_table_text(const shrom_table* table, const char* name, ptrdiff_t row);
/* As CSV. */
shrom_status shrom_table_write(const shrom_table* table, const char* path);
void shrom_table_free(shrom_table* table);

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
/* The names of a parameter that is a category, whose value is then the index of one. Null past the last. */
const char* shrom_model_category(const shrom_model* model, ptrdiff_t parameter, ptrdiff_t index);
/* What the fit found out: one row, with a column for each figure that `shrom info --json` prints. */
shrom_status shrom_model_summary(const shrom_model* model, shrom_table** figures);
/* What the fit bounded or left out. Null past the last remark. */
const char* shrom_model_remark(const shrom_model* model, ptrdiff_t index);

/* One shape at a time, on the calling thread. Encoding and decoding allocate nothing once the workspace has seen
 * shapes as large. Only a model with metric=elastic allocates as it encodes. */

shrom_status shrom_workspace_new(shrom_workspace** workspace);
void shrom_workspace_free(shrom_workspace* workspace);
/* Says that the shapes it encodes were traced from pixels of this size. 0, as at first, means exact outlines. */
shrom_status shrom_workspace_set_pixel_size(shrom_workspace* workspace, double size);
/* Of the shape that it encoded last. */
shrom_left_out shrom_workspace_left_out(const shrom_workspace* workspace);

/* The lines on which the fields and segments that it is given end, as in "axis=y=0 mirror=x=0". Their outlines are then
 * closed and made whole. */
shrom_status shrom_workspace_set_domain(shrom_workspace* workspace, const char* options);
/* Joins `count` segments of an interface, each x0, y0, x1, y1, in any order, into outlines. It allocates nothing once
 * the workspace has seen as many. The result lies in the workspace, until it joins segments again. */
shrom_status shrom_chain_segments(const double* ends, ptrdiff_t count, shrom_workspace* workspace, shrom_shape* shape);
/* The outlines where the field crosses its level, holes included. There may be none.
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

/* These two fill a grid, and allocate nothing once the workspace has seen shapes as large. The shape may reach beyond
 * the grid. A line is four numbers: a point and a direction. docs/exporting.md tells more. */

/* The exact share of each cell that the shape covers: of its area if `axis` is null, and else of its volume about that
 * line, which is parallel to x or y. */
shrom_status shrom_fill_fractions(const shrom_shape* shape, const double* axis, shrom_workspace* workspace,
                                  const shrom_grid* grid);
/* The exact distance to the interface, negative inside. Edges on the `count` lines in `walls` are no interface. `walls`
 * may be null if there are none. */
shrom_status shrom_fill_level_set(const shrom_shape* shape, const double* walls, ptrdiff_t count,
                                  shrom_workspace* workspace, const shrom_grid* grid);

/* Many shapes at a time, in parallel. The caller frees each new set. */

/* One row for each shape, of NaN for an empty frame. `distances` are to the corpus, in radians; they and `poses` may
 * be null. */
shrom_status shrom_encode_all(const shrom_model* model, const shrom_shapes* shapes, const shrom_execution* execution,
                              float* codes, shrom_pose* poses, double* distances);
/* The same with options, as in "keep-going=on", and with what each code leaves out. Both may be null. */
shrom_status shrom_encode_all_with(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                                   const shrom_execution* execution, float* codes, shrom_pose* poses, double* distances,
                                   shrom_left_out* left_out);
/* `poses` may be null. */
shrom_status shrom_decode_all(const shrom_model* model, const float* codes, const shrom_pose* poses, ptrdiff_t count,
                              const shrom_execution* execution, shrom_shapes** shapes);
/* `count` new codes for shrom_decode_all, spread as the corpus's are: those of `shrom decode --sample`. */
shrom_status shrom_sample_codes(const shrom_model* model, ptrdiff_t count, ptrdiff_t seed,
                                const shrom_execution* execution, float* codes);
/* Each observed film at each of `count` times. `options` are those of `shrom interpolate`, as in "conserve=area", or
 * null. The model may be null too. */
shrom_status shrom_interpolate(const shrom_model* model, const shrom_shapes* observed, const double* times,
                               ptrdiff_t count, const char* options, const shrom_execution* execution,
                               shrom_shapes** shapes);
/* One shape for each of `count` rows of parameters. Nine times in ten, 1 - IoU is below `errors`, unless `outside`
 * says that the row lies outside the sampled envelope. Both may be null. */
shrom_status shrom_predict(const shrom_model* model, const double* parameters, ptrdiff_t count,
                           const shrom_execution* execution, shrom_shapes** shapes, double* errors, int* outside);
/* Continues each begun film to each of `count` times, or with none to the end of the corpus's films. Each shape has two
 * parameters, error_bound and outside. `parameters`, which may be null, gets those that the frames suggest. */
shrom_status shrom_forecast(const shrom_model* model, const shrom_shapes* begun, const double* times, ptrdiff_t count,
                            const shrom_execution* execution, shrom_shapes** shapes, shrom_table** parameters);

/* The tables of `shrom measure`. `events` and `summary` may be null. */
shrom_status shrom_measure(const shrom_shapes* shapes, const shrom_execution* execution, shrom_table** bodies,
                           shrom_table** events, shrom_table** summary);

/* The tables of `shrom compare`, for options such as "by=label batch=plate", and each group's mean outline. `test` has
 * one row. The four after it may be null. */
shrom_status shrom_compare(const shrom_shapes* shapes, const char* options, const shrom_execution* execution,
                           shrom_table** test, shrom_table** groups, shrom_table** pairs, shrom_table** measures,
                           shrom_shapes** means);

/* The tables of `shrom sweep`, with its options or null. `suggestions` may be null. */
shrom_status shrom_sweep(const shrom_model* model, const char* options, const shrom_execution* execution,
                         shrom_table** map, shrom_table** suggestions);
/* The table of `shrom design --want`, for options such as "want=satellites=0 want=speed=max". */
shrom_status shrom_design_for_wants(const shrom_model* model, const char* options, const shrom_execution* execution,
                                    shrom_table** settings);

/* These four take the options of the commands design, distance, cluster and eval, or null. */

/* Settings that give each target, best first, and the shapes that they are predicted to give. `outlines` may be null.
 */
shrom_status shrom_design(const shrom_model* model, const shrom_shapes* targets, const char* options,
                          const shrom_execution* execution, shrom_table** settings, shrom_shapes** outlines);
/* In radians: a row for each shape, and a column for each of the others, or for each shape if `others` is null. */
shrom_status shrom_distances(const shrom_shapes* shapes, const shrom_shapes* others, const char* options,
                             const shrom_execution* execution, float* distances);
/* A row for each shape, and an outline for each cluster. `representatives` may be null. */
shrom_status shrom_cluster(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                           const shrom_execution* execution, shrom_table** labels, shrom_shapes** representatives);
/* One row, with a column for each figure that `shrom eval --json` prints. */
shrom_status shrom_evaluate(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                            const shrom_execution* execution, shrom_table** figures);

#ifdef __cplusplus
}
#endif

#endif
