/* Learns a model from a solver's fields, and then encodes a new one. The "solver" is a level set of a drop that
 * oscillates.  cc field.c $(pkg-config --cflags --libs shrom-c) -lm */

#include <shrom/shrom.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { cells = 64 };

static void check(shrom_status status) {
  if (status == SHROM_OK) return;
  fprintf(stderr, "%s\n", shrom_message());
  exit(1);
}

/* The drop's interface at a moment, on a grid over the unit square. Its area is always pi / 16. */
static shrom_shape interface_at(double time, shrom_workspace* workspace) {
  static double phi[cells][cells];
  const double h = 1.0 / cells;
  const double stretch = 1 + 0.4 * sin(time);
  for (int j = 0; j < cells; ++j) {
    for (int i = 0; i < cells; ++i) {
      phi[j][i] = hypot(((i + 0.5) * h - 0.5) / stretch, ((j + 0.5) * h - 0.5) * stretch) - 0.25;
    }
  }
  const shrom_field field = {
      .values = &phi[0][0], .nx = cells, .ny = cells, .x0 = h / 2, .y0 = h / 2, .dx = h, .dy = h, .inside_below = 1};
  shrom_shape shape;
  check(shrom_trace_field(&field, workspace, &shape));
  return shape;
}

int main(void) {
  shrom_workspace* workspace = NULL;
  shrom_shapes* corpus = NULL;
  check(shrom_workspace_new(&workspace));
  check(shrom_shapes_new(&corpus));
  for (int step = 0; step < 100; ++step) {
    const shrom_shape shape = interface_at(0.1 * step, workspace);
    check(shrom_shapes_add(corpus, &shape));
  }
  shrom_model* model = NULL;
  check(shrom_fit(corpus, "dim=1 steps=200 neighbours=10", NULL, NULL, NULL, &model));

  const shrom_shape unseen = interface_at(20.0, workspace);
  float code[1];
  shrom_pose pose;
  shrom_shape back;
  check(shrom_encode(model, &unseen, workspace, code, &pose));
  check(shrom_decode(model, code, &pose, workspace, &back));
  double right = 0.0;
  for (ptrdiff_t i = back.offsets[0]; i < back.offsets[1]; ++i) right = fmax(right, back.points[2 * i]);
  printf("code %.2f, area %.3f; the drop reaches x = %.2f, and its decoded outline x = %.2f\n", code[0],
         pose.size * pose.size, 0.5 + 0.25 * (1 + 0.4 * sin(20.0)), right);

  shrom_model_free(model);
  shrom_shapes_free(corpus);
  shrom_workspace_free(workspace);
  return 0;
}
