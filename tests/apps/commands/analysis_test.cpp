#include <shrom/core/error.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/io/table.hpp>

#include "support/catch.hpp"
#include "support/program.hpp"

using namespace shrom;

namespace {

/// A folder with five classes of 20 turned shapes, and a linear model of them.
Terminal& classroom() {
  static Terminal terminal;
  if (!exists(terminal / "m.shrom")) {
    REQUIRE(terminal.shrom("simulate --classes --per-class 20 --random-rotation -o c.npz") == 0);
    REQUIRE(terminal.shrom("fit c.npz -o m.shrom --recipe pod --dim 6 --remove-rotation --points 48") == 0);
  }
  return terminal;
}

}  // namespace

TEST_CASE("eval prints its measures beside the baselines, and as JSON", "[commands]") {
  Terminal& t = classroom();
  REQUIRE(t.shrom("eval m.shrom c.npz --sample 60") == 0);
  for (const char* words : {"POD", "chance", "twonn_dimension", "seeded sample of 60"})
    CHECK_THAT(t.out, mentions(words));
  REQUIRE(t.shrom("eval m.shrom c.npz --json") == 0);
  for (const char* key : {"reconstruction_mse", "iou_median", "knn_overlap", "trustworthiness", "ari", "silhouette",
                          "n_eff", "pca_xy_iou_median"}) {
    CHECK_THAT(t.out, mentions(text('"', key, "\": ")));
  }
  CHECK_THAT(t.out, mentions("\"label_ari\": 1,"));
}

TEST_CASE("cluster writes a label for each shape, and two outlines for each cluster", "[commands]") {
  Terminal& t = classroom();
  REQUIRE(t.shrom("cluster m.shrom c.npz -o labels.csv -k 5 --representatives families.csv --json") == 0);
  CHECK_THAT(t.out, mentions("\"sizes\": [20,20,20,20,20]"));
  CHECK(io::read_table(t / "labels.csv").rows() == 100);
  CHECK_THAT(content_of(t / "families.csv"), mentions("worst of 4"));
  CHECK(t.shrom("cluster m.shrom c.npz -o labels.csv --method dbscan -k 5") == 1);
  CHECK(io::read_table(t / "labels.csv").rows() == 100);
}

TEST_CASE("distance and the spectrum see through rotation", "[commands]") {
  Terminal& t = classroom();
  REQUIRE(t.shrom("distance c.npz -o plain.npy --points 48") == 0);
  REQUIRE(t.shrom("distance c.npz -o elastic.npy --points 48 --align elastic --mean mean.svg --path path.csv --json") ==
          0);
  CHECK_THAT(t.out, mentions("\"nearest_label_accuracy\": 1,"));
  const MatrixF elastic = io::read_npy<float>(t / "elastic.npy");
  CHECK((elastic - io::read_npy<float>(t / "plain.npy")).maxCoeff() < 1e-5);
  CHECK(t.shrom("distance c.npz") == 2);

  REQUIRE(t.shrom("encode m.shrom c.npz -o z.csv --features spectrum.npy --spectrum") == 0);
  const MatrixF spectrum = io::read_npy<float>(t / "spectrum.npy");
  REQUIRE(spectrum.cols() == 48);
  CHECK((spectrum.row(99) - spectrum.row(98)).norm() < (spectrum.row(99) - spectrum.row(0)).norm() / 3);
}

TEST_CASE("a study in shards, numbered from 0 or from 1, collects to the tables of a single process", "[commands]") {
  Terminal& t = classroom();
  const std::string study =
      "study c.npz --grid dim=1,2 --set 'points=32 widths=8 steps=20 batch=16' --neighbours 3 -o ";
  REQUIRE(t.shrom(study + "whole") == 0);
  CHECK_THAT(t.out, mentions("| dim=2 |"));
  REQUIRE(t.shrom(study + "parts --shard 1/2") == 0);
  CHECK(t.shrom(study + "parts --collect") == 1);
  REQUIRE(t.shrom(study + "parts --shard 2/2") == 0);
  REQUIRE(t.shrom(study + "parts --shard 0/2 --json") == 0);
  CHECK_THAT(t.out, mentions("\"trained\": 0,"));
  REQUIRE(t.shrom(study + "parts --collect") == 0);
  for (const char* file : {"results.md", "results.csv"})
    CHECK(content_of(t / "parts" / file) == content_of(t / "whole" / file));
  CHECK(t.shrom(study + "parts --shard 3/2") == 2);
}

TEST_CASE("compare tests the groups, and draws their means with their names as text", "[commands]") {
  Terminal& t = classroom();
  std::string kinds;
  for (int i = 0; i < 100; ++i) kinds += i < 20 ? "<b>&first\n" : "rest\n";
  t.write("kinds.txt", kinds);
  REQUIRE(t.shrom("compare c.npz --table kind=kinds.txt --by kind --where 'shape<40' -o means.svg") == 0);
  CHECK_THAT(t.out, mentions("40 shapes in 2 groups by kind, turned to match.\nThe groups differ in shape: p = 0.001"));
  CHECK_THAT(content_of(t / "means.svg"), mentions(">&lt;b&gt;&amp;first<"));
  REQUIRE(t.shrom("compare c.npz --by label -o means.csv --json") == 0);
  CHECK_THAT(t.out, mentions("\"shapes\": 100") && mentions("\"group_freedom\": 4,"));
  CHECK(t.shrom("compare c.npz") == 2);
  CHECK(t.shrom("compare c.npz --by label -o c.npz") == 2);
  CHECK(t.shrom("compare c.npz --by dose") == 1);
  CHECK_THAT(t.err, mentions("--by dose: c.npz: the shapes have no column"));
}

TEST_CASE("decode draws the same sample for the same seed", "[commands]") {
  Terminal& t = classroom();
  for (const char* rest : {"a.csv", "b.csv", "other.csv --seed 1"})
    REQUIRE(t.shrom(text("decode m.shrom --sample 3 -o ", rest)) == 0);
  CHECK(content_of(t / "a.csv") == content_of(t / "b.csv"));
  CHECK(content_of(t / "a.csv") != content_of(t / "other.csv"));
  CHECK(t.shrom("decode m.shrom --sample 3 --grid 2x2 -o a.csv") == 2);
}
