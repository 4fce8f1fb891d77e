#include <shrom/io/table.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

using namespace shrom;

namespace {

std::vector<double> column_of(const std::string& content, const char* name, const io::TableOptions& options = {}) {
  const io::Table table(content, "t.csv", options);
  return table.numbers(table.find(name).value_or(0));
}

}  // namespace

TEST_CASE("a table reads the same however it was saved", "[io]") {
  const std::string content =
      GENERATE(as<std::string>(), "time,V\n0.5,-2\n1250,3\n", "V;time\n-2;0,5\n3;1.250,0",
               "\ufeffTIME\tv\r\n0.5\t-2\r\n1250\t3\r\n", "time,V\r0.5,-2\r1250,3\r",
               "  t   V\n 5e-1  \u22122 # a remark\n1.25D+3\t+3\n", "# time V\n0.5 -2\n1250 3\n",
               "\"Time (s)\", \"V\"\n\"0,5\", -2\n\"1250,0\" , 3\n",
               "Run of 3 May, second try\n\ntime,V\n\n0.5,-2\n,\n# half way\n1250,3\n\n",
               "Results;;\nOperator;4;\n;;\ntime;V;\n[s];[V];\n0,5;-2;\n1\u00a0250,0;3;\n",
               "```csv\nshape,time,V\na,0.5,-2\nb,1250,3\nTotal,1250.5,1\n", "```\ntime,V\n0.5,-2\n1250,3\n```\n",
               "sep=|\ntime|V\n0.5|-2\ntime|V\n1250|3\n", ",time,V\n0,0.5,-2\n1,\"1,250\",3\n",
               "\"time\" \"V\"\n\"1\" 0.5 -2\n\"2\" 1250 3\n");
  INFO(content);
  CHECK(column_of(content, "time") == std::vector{0.5, 1250.0});
  CHECK(column_of(content, "V") == std::vector{-2.0, 3.0});
}

TEST_CASE("one column may have decimal commas, or no header", "[io]") {
  CHECK(column_of("time\n0,5\n1\n1,25\n", "time") == std::vector{0.5, 1.0, 1.25});
  CHECK(column_of("0.5\n1\n", "time") == std::vector{0.5, 1.0});
  CHECK(column_of("1,5 2,5\n3,5 4,5\n", "x") == std::vector{1.5, 3.5});
}

TEST_CASE("a number in doubt is refused, with the option that settles it", "[io]") {
  const std::string content = "a;b\n1,250;1\n";
  CHECK_THROWS_WITH(column_of(content, "a"), mentions("t.csv: line 2, column a") && mentions("option `decimal"));
  CHECK(column_of(content, "a", {.decimal = ','})[0] == 1.25);
  CHECK(column_of(content, "a", {.decimal = '.'})[0] == 1250);
  CHECK_THROWS_WITH(column_of("a;b\n1.250;0,5\n0.5;1\n", "a"), mentions("option `decimal"));
}

TEST_CASE("a broken table is refused with the line and the cause", "[io]") {
  CHECK_THROWS_WITH(column_of("a,b\n1,2\n\nx,3\n", "a"), mentions("line 4, column a: \"x\" is not a number"));
  CHECK_THROWS_WITH(column_of("a,b\n1,2\n3", "b"), mentions("line 3, column b: the number is missing"));
  CHECK_THROWS_WITH(column_of("a,b\n1,2\ninf,2", "a"), mentions("not a finite number"));
  CHECK_THROWS_WITH(column_of("a,b\n1,2\n1,2\n1,5,2\n", "a"), mentions("line 4 has 3 cells"));
  CHECK_THROWS_WITH(column_of("a,b\n1,2\n\"1,2\n", "a"), mentions("never closed"));
  CHECK_THROWS_WITH(column_of("Time,TIME\n1,2\n", "time"), mentions("could both be"));
  CHECK_THROWS_WITH(column_of(std::string("\xff\xfet\0\n\0", 6), "t"), mentions("UTF-8"));
  CHECK_THROWS_WITH(io::Table("a,b\n1,\xb5m\n", "t.csv").texts(1), mentions("UTF-8"));
}

TEST_CASE("an exact name wins, and T is no time", "[io]") {
  const io::Table table("v1,V1,T,Frame\n1,NA,3,4\n", "t.csv");
  CHECK(table.find("V1") == 1);
  CHECK(table.find("shape") == 3);
  CHECK_FALSE(table.find("time"));
  CHECK(std::isnan(table.numbers(1, io::Missing::allowed)[0]));
}

TEST_CASE("written CSV reads back as it was, and holds no formula", "[io]") {
  const ScratchFolder folder;
  const std::vector<std::string> texts{"=1+1", "'=1",        "@a",  "-3", "-a", "a,\"b\"",
                                       "a;b",  "two\nlines", " a ", "#1", "",   "'t"};
  const Matrix numbers = random_matrix(1, std::ssize(texts)).array().cube().exp();
  io::CsvWriter csv(folder / "t.csv");
  csv.cell("name");
  csv.cell("value");
  csv.end_row();
  for (Index i = 0; i < numbers.size(); ++i) {
    csv.cell(texts[i]);
    csv.cell(numbers(0, i));
    csv.end_row();
  }
  csv.commit();
  const io::Table table = io::read_table(folder / "t.csv");
  CHECK(table.texts(0) == texts);
  CHECK(table.numbers(1) == std::vector(numbers.data(), numbers.data() + numbers.size()));
  CHECK_THAT(content_of(folder / "t.csv"), mentions("\n'=1+1,") && mentions("\n'@a,") && mentions("\n-3,"));
}

TEST_CASE("short decimals are rounded as the C library rounds them", "[io]") {
  core::Random random(0, "decimals");
  std::string content = "a,b\n";
  std::vector<double> expected;
  for (int i = 0; i < 2000; ++i) {
    const std::string cell = std::to_string(random.normal() * std::pow(10, i % 12));
    content += cell + ",0\n";
    expected.push_back(std::stod(cell));
  }
  CHECK(column_of(content, "a") == expected);
}

TEST_CASE("names sort as people count", "[io]") {
  const std::vector<std::string> sorted{"a2", "A10", "a10/b", "t0.05", "t0.25", "t0.5", "t1", "t1.5", "t10"};
  std::vector<std::string> names(sorted.rbegin(), sorted.rend());
  io::sort_naturally(names);
  CHECK(names == sorted);
}
