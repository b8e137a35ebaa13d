#include "base/files.h"
#include "base/text.h"
#include "random_template.h"
#include "rendering.h"
#include "support/scratch.h"

#include <QProcess>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace daybook::jinja {
namespace {

const std::filesystem::path suiteFolder = DAYBOOK_SOURCE_DIR "/tests/engine/jinja";

/// Nullopt where the template fails.
using Text = std::optional<std::string>;

std::vector<Text> textsFromJinja2(const std::vector<std::string>& sources) {
    QProcess python;
    python.start("/usr/bin/python3", {"-W", "ignore", QString::fromStdString(suiteFolder / "oracle.py")});
    python.write(QByteArray::fromStdString(nlohmann::json(sources).dump()));
    python.closeWriteChannel();
    if (!python.waitForFinished(-1) || python.exitCode() != 0)
        throw std::runtime_error("Jinja2 did not run: " + python.readAllStandardError().toStdString());
    std::vector<Text> texts;
    for (const auto& text : nlohmann::json::parse(python.readAllStandardOutput().toStdString()))
        texts.push_back(text.is_null() ? Text() : text.get<std::string>());
    return texts;
}

void expectText(const std::string& source, const Text& expected) {
    const Result<Rendered> result = tryRender(source);
    EXPECT_EQ(result ? Text(result->text) : Text(), expected) << source << "\n"
                                                              << (result ? "" : toText(result.error()));
}

class Cases : public testing::TestWithParam<const char*> {};

/// A case is a line of Jinja, then `! fails` or the lines that Jinja2 gave for it, each after `> `.
TEST_P(Cases, GiveJinja2sText) {
    const std::string file =
        test::must(readTextFile(suiteFolder / "cases" / (std::string(GetParam()) + ".txt")));
    for (const std::string_view block : split(std::string_view(file).substr(0, file.size() - 1), "\n\n")) {
        const std::vector<std::string_view> lines = split(block, "\n");
        ASSERT_GE(lines.size(), 2U) << block;
        const std::string text = joinMapped(std::span(lines).subspan(1), "\n", [](std::string_view line) {
            return line.substr(std::min<std::size_t>(line.size(), 2));
        });
        expectText(std::string(lines[0]), lines[1] == "! fails" ? Text() : text);
    }
}

INSTANTIATE_TEST_SUITE_P(Jinja, Cases,
                         testing::Values("syntax", "scoping", "loops", "macros", "filters", "methods",
                                         "datetime", "pytz", "re", "itertools"),
                         [](const auto& each) { return each.param; });

/// DAYBOOK_SEED moves it on to other templates.
TEST(Differential, RandomTemplatesAgreeWithJinja2) {
    constexpr unsigned count = 1000;
    const auto first = static_cast<unsigned>(qEnvironmentVariableIntValue("DAYBOOK_SEED")) * count;
    std::vector<std::string> sources;
    for (unsigned seed = first; seed < first + count; ++seed)
        sources.push_back(randomTemplate(seed));
    const std::vector<Text> expected = textsFromJinja2(sources);
    ASSERT_EQ(expected.size(), sources.size());
    EXPECT_LT(std::ranges::count(expected, Text()), count / 3) << "too few of the templates are valid";
    for (std::size_t i = 0; i < sources.size(); ++i)
        expectText(sources[i], expected[i]);
}

} // namespace
} // namespace daybook::jinja
