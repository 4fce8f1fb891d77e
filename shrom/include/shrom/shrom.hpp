#pragma once

// All that most programs need:
//
//     const shrom::Shapes shapes = shrom::io::read_shapes("drops.npz");
//     const shrom::Model model = shrom::fit(shapes);
//     const shrom::Codes codes = model.encode(shapes);
//     shrom::io::write_shapes("back.svg", model.decode(codes));

#include <shrom/clustering.hpp>
#include <shrom/codes.hpp>
#include <shrom/comparison.hpp>
#include <shrom/design.hpp>
#include <shrom/evaluation.hpp>
#include <shrom/fit.hpp>
#include <shrom/forecast.hpp>
#include <shrom/groups.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/measurement.hpp>
#include <shrom/model.hpp>
#include <shrom/protocols.hpp>
#include <shrom/reconstruction.hpp>
#include <shrom/sweep.hpp>
