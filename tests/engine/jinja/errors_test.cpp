#include "jinja/tokens.h"
#include "rendering.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::jinja {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string times(std::string_view text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i)
        result += text;
    return result;
}

TEST(Errors, SyntaxErrorsNameThePlaceAndTheRemedy) {
    EXPECT_EQ(rendered("a\n{% if x %}\nb"),
              "model.sql:2:4: This 'if' block is not closed\n  End it with {% endif %}.");
    EXPECT_EQ(rendered("select {{ ref('a')"), "model.sql:1:8: This {{ is not closed\n  Close it with }}.");
    EXPECT_EQ(rendered("{{ ref('a) }}\nfrom t"),
              "model.sql:1:8: This string is not closed\n  End it with '.");
    EXPECT_THAT(rendered("{{ ref('a')\nwhere x"), HasSubstr("The {{ on line 1 is still open"));
    EXPECT_THAT(rendered("{{ ref({{ name }}) }}"), HasSubstr("without {{ }}"));
    EXPECT_THAT(rendered("{% for x in y %}{% endif %}"),
                StartsWith("model.sql:1:20: Expected 'endfor', but found 'endif'"));
    EXPECT_THAT(rendered("\r\n\r\n{% fro x %}"), StartsWith("model.sql:3:4: There is no tag named 'fro'"));
    EXPECT_THAT(rendered("{# note"), StartsWith("model.sql:1:1: This comment is not closed"));
    EXPECT_THAT(rendered("{% include 'a' %}"), HasSubstr("cannot be used in a dbt project"));
}

TEST(Errors, CarryTheMacroCallStack) {
    const Dict macros = macrosIn("{% macro outer() %}{{ inner(0) }}{% endmacro %}\n"
                                 "{% macro inner(n) %}\n  {{ 1 / n }}\n{% endmacro %}");
    EXPECT_EQ(rendered("select\n  {{ outer() }}", macros), "macros.sql:3:8: Division by zero\n"
                                                           "  in macro inner, called at macros.sql:1:23\n"
                                                           "  in macro outer, called at model.sql:2:6");
}

TEST(Errors, StayWithTheirBlock) {
    const Definitions found =
        parseDefinitions("{{ stray '\n{% macro good(a, b=1) %}ok{% endmacro %}\n"
                         "{% macro bad() %}{{ 1 + }}{% endmacro %}\n{% macro open() %}\n"
                         "{% test positive(model) %}{% endtest %}\n"
                         "{% docs note -%}\n Hello {%- enddocs %}",
                         "m.sql");
    std::vector<std::string> names;
    names.reserve(found.blocks.size());
    for (const Definition& block : found.blocks)
        names.push_back(block.name + (block.error ? fmt::format("!{}", block.error->span.line) : ""));
    EXPECT_THAT(names, ElementsAre("good", "bad!3", "open!4", "positive", "note"));
    EXPECT_THAT(found.blocks[0].parameters, ElementsAre("a", "b"));
    EXPECT_THAT(rendered("{{ bad() }}", {{"bad", found.blocks[1].macro}}),
                StartsWith("m.sql:3:25: Expected a value"));
    DictContext context;
    EXPECT_EQ(render(found.blocks[4].body, context)->text, "Hello");
}

TEST(Errors, AMaterializationNamesItsAdapter) {
    const Definitions found = parseDefinitions(
        "{% materialization a, default %}{% endmaterialization %}"
        "{% materialization b, adapter='postgres', supported_languages=['sql'] %}{% endmaterialization %}",
        "m.sql");
    EXPECT_THAT(found.errors, testing::IsEmpty());
    EXPECT_EQ(found.blocks.at(0).adapter, "default");
    EXPECT_EQ(found.blocks.at(1).adapter, "postgres");
}

TEST(Limits, EndWhatWouldNeverEnd) {
    const Options small{.limits = {.steps = 200'000, .textBytes = 1 << 20, .memoryBytes = 8 << 20}};
    const std::pair<std::string, std::string_view> cases[] = {
        {"{% set l = [1] %}{% for x in l %}{% do l.append(x) %}{% endfor %}", "more than"},
        {"{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "200,000 steps"},
        {"{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "nested more than 200 deep"},
        {"{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "nested more than 200 deep"},
        {"{{ 'x' * 10 ** 12 }}", "a text of more than"},
        {"{{ '%999999999999d' % 1 }}", "a text of more than"},
        {"{{ [1] * 10 ** 12 }}", "a list of more than"},
        {"{% set n = namespace(s='x') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
         "a text of"},
        {"{% set l = [] %}{% set s = 'x' * 99999 %}{% for i in range(999) %}{% do l.append(s ~ i) %}{% endfor %}",
         "8 MB of memory"},
        {"{% set n = namespace(l=[]) %}{% for i in range(60) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l }}",
         "more than"},
        {"{% set n = namespace(a={}, b={}) %}{% for i in range(2000) %}{% set n.a = {(n.a,): 1} %}{% set n.b = {(n.b,): 1} %}{% endfor %}{{ n.a == n.b }}",
         "nested more than"},
        {"{{ modules.re.match('(a|aa)+$', 'a' * 80 ~ '!') }}", " takes "},
        {"{{ 2 ** 64 }}", "64 bits"},
        {"{{ " + times("(", 100'000), "nested more than 150 deep"},
        {times("{% if 1 %}", 10'000), "nested more than 150 deep"},
        {"{{ 1" + times(" + 1", 5'000) + " }}", "nested more than 1500 deep"},
    };
    for (const auto& [source, complaint] : cases)
        EXPECT_THAT(rendered(source, {}, small),
                    testing::AllOf(StartsWith("model.sql:1:"), HasSubstr(complaint)))
            << source.substr(0, 100);
}

TEST(Limits, DeepValuesAreSafeToPrintAndFree) {
    EXPECT_EQ(
        rendered("{% set n = namespace(l=[]) %}{% for i in range(50000) %}{% set n.l = [n.l] %}{% endfor %}"
                 "{{ (n.l | string)[98:107] }}"),
        "[[[...]]]");
    EXPECT_EQ(rendered("{% set l = [1] %}{% do l.append(l) %}{{ l }}{% do l.clear() %}"), "[1, [...]]");
}

TEST(Limits, AStopEndsTheRender) {
    std::stop_source stop;
    const Value halt = function([&](Render&, const Arguments&) { return Value(stop.request_stop()); });
    EXPECT_THAT(rendered("{{ halt() }}{% for i in range(99999) %}{% endfor %}", {{"halt", halt}},
                         {.stop = stop.get_token()}),
                HasSubstr("Stopped"));
}

TEST(Tokens, HalfTypedTextIsStillCutUp) {
    const std::string_view source = "a {{- f('x', 1.5 \n{# it's #}{% if \"b %}\n{% raw %}{{{% endraw %}";
    std::vector<std::string> found;
    for (const Token& token : tokenize(source))
        found.push_back(fmt::format("{}{}", "TCEeSsNQIFO?"[static_cast<int>(token.kind)], token.in(source)));
    EXPECT_THAT(found, ElementsAre("Ta ", "E{{-", "Nf", "O(", "Q'x'", "O,", "F1.5", "C{# it's #}", "S{%",
                                   "Nif", "?\"b %}", "S{%", "Nraw", "s%}", "T{{", "S{%", "Nendraw", "s%}"));
    EXPECT_TRUE(isKeyword("endfor"));
    EXPECT_FALSE(isKeyword("ref"));
}

} // namespace
} // namespace daybook::jinja
