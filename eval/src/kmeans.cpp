#include <shrom/core/kernels.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/eval/kmeans.hpp>
#include <shrom/knn/components.hpp>

#include <numeric>

namespace shrom::eval {
namespace {

/// Lloyd's algorithm on a plane or on the unit sphere. The nearest centre by chord is also the nearest by angle, so
/// the two differ only in how a centre moves.
class Lloyd {
 public:
  Lloyd(const MatrixViewF& data, bool sphere, int threads)
      : data_(data),
        sphere_(sphere),
        threads_(threads),
        labels_(data.rows()),
        chords_(data.rows()),
        others_(data.rows()) {}

  /// k-means++: each seed is the best of a few rows, drawn in proportion to their squared distance from the others.
  [[nodiscard]] MatrixF seeds(Index k, core::Random random) const {
    const Index n = data_.rows();
    std::vector<Index> chosen;
    std::vector<double> nearest(n, HUGE_VAL);
    std::vector<double> running(n);
    std::iota(running.begin(), running.end(), 1.0);
    std::vector<double> best(n);
    std::vector<double> trial(n);
    while (std::ssize(chosen) < k && running.back() > 0.0) {
      double least = HUGE_VAL;
      chosen.push_back(0);
      for (int tries = chosen.size() == 1 ? 1 : 2 + static_cast<int>(std::log(k)); tries > 0; --tries) {
        const Index row =
            std::upper_bound(running.begin(), running.end() - 1, random.uniform() * running.back()) - running.begin();
        double sum = 0.0;
        for (Index i = 0; i < n; ++i) sum += trial[i] = std::min<double>(nearest[i], squared(i, data_.row(row).data()));
        if (sum >= least) continue;
        least = sum;
        chosen.back() = row;
        best.swap(trial);
      }
      nearest.swap(best);
      std::partial_sum(nearest.begin(), nearest.end(), running.begin());
    }
    return select_rows(data_, chosen);
  }

  /// Moves the centres until they rest, and returns the sum of squared distances.
  double run(MatrixF centres, Index max_rounds) {
    centres_ = std::move(centres);
    for (Index round = 0;; ++round) {
      const Sums sums = assign();
      if (round == max_rounds || (round > 0 && sums.changes == 0 && !sphere_)) return sums.cost;
      const double mean_cost = sums.cost / static_cast<double>(data_.rows());
      if (round > 0 && shift_ * shift_ <= 1e-6 * mean_cost) return sums.cost;
      move_centres(sums);
    }
  }

  [[nodiscard]] const MatrixF& centres() const { return centres_; }

  [[nodiscard]] Clustering result() const {
    const std::vector<Index> sizes = knn::label_counts(labels_);
    std::vector<Index> order = core::iota(std::ssize(sizes));
    std::erase_if(order, [&](Index c) { return sizes[c] == 0; });
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return sizes[a] > sizes[b]; });
    std::vector<Index> rank(sizes.size());
    for (Index c = 0; c < std::ssize(order); ++c) rank[order[c]] = c;
    Clustering clustering{labels_, select_rows(centres_, order), {chords_.begin(), chords_.end()}};
    for (Index& label : clustering.labels) label = rank[label];
    for (double& distance : clustering.distances) distance = sphere_ ? core::angle_of_chord(distance) : distance;
    return clustering;
  }

 private:
  struct Sums {
    Matrix rows;  ///< For each cluster, of the steps from its centre to its rows.
    std::vector<Index> sizes;
    double cost = 0.0;
    Index changes = 0;
  };

  [[nodiscard]] float squared(Index row, const float* centre) const {
    const float* x = data_.data() + row * data_.outerStride();
    if (data_.cols() > 8) return kernels_.squared_distance(x, centre, data_.cols());
    float sum = 0.0F;
    for (Index j = 0; j < data_.cols(); ++j) sum += (x[j] - centre[j]) * (x[j] - centre[j]);
    return sum;
  }

  /// Finds a row's nearest centre. Hamerly's bound on the second nearest mostly spares the search.
  void place(Index i) {
    others_[i] -= shift_;
    chords_[i] = std::sqrt(squared(i, &centres_(labels_[i], 0)));
    if (chords_[i] < others_[i]) return;
    float first = HUGE_VALF;
    float second = HUGE_VALF;
    for (Index c = 0; c < centres_.rows(); ++c) {
      const float distance = squared(i, &centres_(c, 0));
      second = std::min(second, std::max(first, distance));
      labels_[i] = distance < first ? c : labels_[i];
      first = std::min(first, distance);
    }
    require(first < HUGE_VALF, "row ", i, " holds a value that is not finite");
    chords_[i] = std::sqrt(first);
    others_[i] = std::sqrt(second);
  }

  Sums assign() {
    const Index k = centres_.rows();
    const Index part = std::max<Index>(2048, data_.rows() / 64 + 1);
    std::vector<Sums> parts((data_.rows() + part - 1) / part);
    core::parallel_blocks(data_.rows(), part, threads_, [&](Index begin, Index end) {
      Sums sums{{}, std::vector<Index>(k)};
      MatrixF rows = MatrixF::Zero(k, data_.cols());
      for (Index i = begin; i < end; ++i) {
        const Index before = labels_[i];
        place(i);
        const Index c = labels_[i];
        const double distance = sphere_ ? core::angle_of_chord(chords_[i]) : chords_[i];
        sums.changes += c != before;
        sums.cost += distance * distance;
        ++sums.sizes[c];
        // The logarithm of x at a centre is its part across the centre, stretched by angle / sin(angle).
        const float sine = chords_[i] * std::sqrt(std::max(1e-6F, 1 - chords_[i] * chords_[i] / 4));
        const float weight = sphere_ && sine > 0 ? static_cast<float>(distance) / sine : 1.0F;
        rows.row(c) += weight * (data_.row(i) - centres_.row(c));
      }
      sums.rows = rows.cast<double>();
      parts[begin / part] = std::move(sums);
    });
    for (const Sums& sums : std::span(parts).subspan(1)) {
      parts[0].rows += sums.rows;
      for (Index c = 0; c < k; ++c) parts[0].sizes[c] += sums.sizes[c];
      parts[0].cost += sums.cost;
      parts[0].changes += sums.changes;
    }
    return parts[0];
  }

  void move_centres(const Sums& sums) {
    shift_ = 0.0F;
    for (Index c = 0; c < centres_.rows(); ++c) {
      const Row centre = centres_.row(c).cast<double>();
      Row moved = centre;
      if (sums.sizes[c] == 0) {  // It starts again from the row that is worst served.
        const Index worst = std::max_element(chords_.begin(), chords_.end()) - chords_.begin();
        moved = data_.row(worst).cast<double>();
        chords_[worst] = 0.0F;
      } else if (Row step = sums.rows.row(c) / static_cast<double>(sums.sizes[c]); sphere_) {
        moved = core::sphere_exp(centre, step - step.dot(centre) * centre);
      } else {
        moved += step;
      }
      shift_ = std::max(shift_, static_cast<float>((moved - centre).norm()));
      centres_.row(c) = moved.cast<float>();
    }
  }

  const core::KernelsOf<float>& kernels_ = core::kernels().f32;
  const MatrixViewF& data_;
  bool sphere_;
  int threads_;
  MatrixF centres_;
  float shift_ = 0.0F;  ///< The longest move of a centre in the last round.
  std::vector<Index> labels_;
  std::vector<float> chords_;  ///< To the row's own centre.
  std::vector<float> others_;  ///< No other centre is nearer than this.
};

}  // namespace

Clustering kmeans(const MatrixViewF& data, Space space, const KMeansOptions& options, int threads) {
  const bool sphere = space == Space::sphere;
  require(data.rows() > 0, "k-means needs at least one row");
  require(options.k >= 1 && options.starts >= 1, "k-means needs k and starts of at least 1, got ", options.k, " and ",
          options.starts);
  const Index sample_size = std::max<Index>(4096, 64 * options.k);
  const MatrixF sample_rows =
      select_rows(data, core::Random(options.seed, "k-means sample").sample(data.rows(), sample_size));
  const MatrixViewF sample = sample_rows;
  require(sample_rows.allFinite(), "k-means was given a value that is not finite");
  std::vector<MatrixF> centres(options.starts);
  std::vector<double> costs(options.starts);
  core::parallel_for(options.starts, threads, [&](Index start) {
    Lloyd lloyd(sample, sphere, 1);
    costs[start] =
        lloyd.run(lloyd.seeds(options.k, {options.seed, "k-means seeds", 0, static_cast<std::uint64_t>(start)}),
                  options.max_rounds);
    centres[start] = lloyd.centres();
  });
  // If the sample has fewer than k distinct rows, the spare centres begin as copies and find the rest.
  const MatrixF& best = centres[std::min_element(costs.begin(), costs.end()) - costs.begin()];
  MatrixF first = best.row(0).replicate(std::min(options.k, data.rows()), 1);
  first.topRows(best.rows()) = best;
  Lloyd lloyd(data, sphere, threads);
  lloyd.run(std::move(first), options.max_rounds);
  return lloyd.result();
}

Clustering kmeans(const MatrixViewF& data, const KMeansOptions& options, int threads) {
  return kmeans(data, Space::flat, options, threads);
}

Clustering geodesic_kmeans(const MatrixViewF& data, const KMeansOptions& options, int threads) {
  return kmeans(data, Space::sphere, options, threads);
}

}  // namespace shrom::eval
