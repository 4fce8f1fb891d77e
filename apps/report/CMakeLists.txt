shrom_add_app(shrom_report . STATIC)
target_link_libraries(shrom_report PUBLIC shrom_cli)

# Adds to the variable `embedded` an array NAME with the text of each of the files in web/.
function(shrom_embed name)
  string(APPEND embedded "inline constexpr std::string_view ${name}[] = {\n")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS web/${file})
    file(READ web/${file} content)
    string(APPEND embedded "R\"embedded(${content})embedded\",\n")
  endforeach()
  set(embedded "${embedded}};\n" PARENT_SCOPE)
endfunction()

shrom_embed(page page.html)
shrom_embed(style page.css)
shrom_embed(scripts data.js geometry.js splitting.js separation.js symmetry.js decoding.js views.js dots.js map.js
            explorer.js films.js parameters.js main.js)
file(CONFIGURE OUTPUT embedded.hpp @ONLY CONTENT
     "#pragma once\n#include <string_view>\nnamespace shrom::report::embedded {\n@embedded@}\n")
target_include_directories(shrom_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
