#include "project/yaml.h"

#include "project/yaml_text.h"
#include "support/scratch.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook {
namespace {

using test::must;
using testing::HasSubstr;

Yaml yamlOf(std::string_view text) {
    return must(parseYaml(text, "a.yml"));
}

std::string yamlErrorOf(std::string_view text) {
    const auto parsed = parseYaml(text, "a.yml");
    return parsed ? "no error" : toText(parsed.error());
}

std::string_view bytesAt(std::string_view text, const YamlPlace& place) {
    return text.substr(place.begin, place.end - place.begin);
}

TEST(Yaml, TypesOnlyPlainScalarsAsYamlOneOneDoes) {
    using enum YamlKind;
    const std::pair<const char*, YamlKind> cases[] = {
        {"yes", Bool},          {"Off", Bool},    {"y", Text},          {"'yes'", Text},
        {"!!str 5", Text},      {"010", Integer}, {"08", Text},         {"1_000", Integer},
        {"0x1F", Integer},      {"0o10", Text},   {"1.5", Float},       {"1e3", Text},
        {"1.0e+3", Float},      {"1.2.3", Text},  {"2024-10-06", Date}, {"2024-10-06 13:00:00", Date},
        {"'2024-10-06'", Text}, {"~", Null},      {"", Null},           {"'null'", Text}};
    for (const auto& [text, kind] : cases)
        EXPECT_EQ(yamlOf(fmt::format("a: {}", text))["a"].kind, kind) << text;
    EXPECT_EQ(yamlOf("a: 010")["a"].integer(), 8);
    EXPECT_EQ(yamlOf("a: -1_000")["a"].integer(), -1000);
    EXPECT_EQ(yamlOf("a: off")["a"].boolean(), false);
}

TEST(Yaml, KnowsTheBytesOfKeysAndValuesWhateverTheLineEndings) {
    for (const char* newline : {"\n", "\r\n"}) {
        const std::string text = fmt::format(
            "売上: 'it''s' # note{0}flow: [a, {{b: 1}}, ] # ]{0}plain: two{0}  lines{0}"
            "none:{0}block: |{0}  x{0}  y{0}anchored: &k \"q\\\"\"{0}alias: *k{0}list:{0}  - a{0}  - b: c{0}",
            newline);
        const Yaml root = yamlOf(text);
        EXPECT_EQ(bytesAt(text, root.find("売上")->keyPlace), "売上");
        EXPECT_EQ(bytesAt(text, root["売上"].place), "'it''s'");
        EXPECT_EQ(bytesAt(text, root["flow"].place), "[a, {b: 1}, ]");
        EXPECT_EQ(bytesAt(text, root["plain"].place), fmt::format("two{}  lines", newline));
        EXPECT_EQ(root["none"].place.begin, text.find("none:") + 5);
        EXPECT_EQ(root["none"].place.line, 5);
        EXPECT_EQ(bytesAt(text, root["block"].place), fmt::format("|{0}  x{0}  y", newline));
        EXPECT_EQ(root["block"].text, "x\ny\n");
        EXPECT_EQ(bytesAt(text, root["anchored"].place), "\"q\\\"\"");
        EXPECT_EQ(bytesAt(text, root["alias"].place), "*k");
        EXPECT_EQ(root["alias"].text, "q\"");
        EXPECT_EQ(bytesAt(text, root["list"].place), fmt::format("- a{}  - b: c", newline));
    }
}

TEST(Yaml, AppliesMergeKeysUnderAMapsOwn) {
    const Yaml root = yamlOf("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]");
    EXPECT_EQ(toText(root["c"]), "{y: 1, z: 2, x: 3}");
    EXPECT_TRUE(root["c"].find("y")->merged);
    EXPECT_FALSE(root["c"].find("x")->merged);
}

TEST(Yaml, LastOfDuplicateKeysWinsWithAWarning) {
    std::vector<Diagnostic> warnings;
    EXPECT_EQ(must(parseYaml("a: 1\nb: 2\na: 3", "a.yml", &warnings))["a"].text, "3");
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_EQ(warnings[0].severity, Severity::Warning);
    EXPECT_EQ(warnings[0].span.line, 3);
    EXPECT_THAT(warnings[0].message, HasSubstr("line 1"));
}

TEST(Yaml, ALoneCarriageReturnEndsALine) {
    EXPECT_EQ(toText(yamlOf("a: 1\rb:\r  - c\r")), "{a: 1, b: [c]}");
}

TEST(Yaml, EmptyDocumentsAreNull) {
    for (const char* text : {"", "\n\n", "# nothing\n", "---\n", "---\n...\n"})
        EXPECT_TRUE(yamlOf(text).isNull()) << text;
}

TEST(Yaml, NamesThePlaceAndCauseOfBrokenText) {
    EXPECT_THAT(yamlErrorOf("a: 1\nb: \"open\nc: 2\n"), HasSubstr("a.yml:2:4: this quote is never closed"));
    EXPECT_THAT(yamlErrorOf("a: {{ env_var('X') }}"), HasSubstr("Put quotes round"));
    EXPECT_THAT(yamlErrorOf("a: [1, 2\nb: 3"), HasSubstr("broken YAML"));
    EXPECT_THAT(yamlErrorOf("a: 1\n---\nb: 2"), HasSubstr("a.yml:3:1: broken YAML: a second document"));
    EXPECT_THAT(yamlErrorOf("a: &a [*a]"), HasSubstr("inside its own anchor"));
    EXPECT_THAT(yamlErrorOf("a:\n\t- b: 1"), HasSubstr("Line 2 is indented with a tab"));
    EXPECT_THAT(yamlErrorOf("a:\u00A01\nb: 2"), HasSubstr("Line 1 has a no-break"));
    EXPECT_THAT(yamlErrorOf("a: *nowhere"), HasSubstr("a.yml:1:4"));
}

TEST(Yaml, RefusesWhatIsPastItsLimits) {
    EXPECT_THAT(yamlErrorOf(std::string(100'000, '[')), HasSubstr("limit of 100 levels"));
    std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
    std::string deep = "a0: &a0 [x]\n";
    for (int i = 1; i < 10; ++i)
        laughs +=
            fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
    for (int i = 1; i < 200; ++i)
        deep += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
    EXPECT_THAT(yamlErrorOf(laughs), HasSubstr("limit of 1,000,000 values"));
    EXPECT_THAT(yamlErrorOf(std::string(2'000'000, '[')), HasSubstr("limit of 1,000,000 values"));
    EXPECT_THAT(yamlErrorOf(deep), HasSubstr("limit of 100 levels"));
}

TEST(Yaml, WrittenTextReadsBackTheSame) {
    const std::string text = yamlText(yamlOf("b: ['yes', yes, '1', 1, '', ~]\na: {}"), true);
    EXPECT_EQ(text, "a: {}\nb:\n  - 'yes'\n  - true\n  - '1'\n  - 1\n  - ''\n  - null\n");
}

TEST(Yaml, ALargeMapFindsTheFirstOfAKey) {
    std::vector<YamlEntry> entries(200);
    for (std::size_t i = 0; i < entries.size(); ++i)
        entries[i] = {std::to_string(i % 100), Yaml::ofText(std::to_string(i))};
    const Yaml map = Yaml::ofMap(std::move(entries));
    EXPECT_EQ(map["99"].text, "99");
    EXPECT_EQ(map.find("100"), nullptr);
}

} // namespace
} // namespace daybook
