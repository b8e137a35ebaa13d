#include "design/editing/config_edit.h"
#include "design/editing/text_change.h"
#include "design/editing/yaml_edit.h"
#include "support/must.h"

#include <gmock/gmock.h>

namespace daybook::design {
namespace {

using test::must;
using testing::HasSubstr;

const YamlPath eventTimeOfSales{{"models"}, itemNamed("sales"), {"config"}, {"event_time"}};

std::string withEventTime(const std::string& yaml) {
    return must(setYamlValue(yaml, "schema.yml", eventTimeOfSales, Yaml::ofText("sold_at")));
}

std::string withoutEventTime(const std::string& yaml) {
    return must(removeYamlValue(yaml, "schema.yml", eventTimeOfSales));
}

std::string withArgument(const std::string& source, const KeyPath& path, const std::string& text) {
    return must(setConfigArgument(source, path, Yaml::ofText(text)));
}

TEST(Splice, IsSmallAndSplitsNoCharacter) {
    EXPECT_EQ(smallestSplice("a = 1 -- x", "a = 22 -- x"), (Splice{4, 1, "22"}));
    EXPECT_EQ(smallestSplice("売上", "売下"), (Splice{3, 3, "下"}));
    EXPECT_EQ(smallestSplice("a\r\nb", "a\nb"), (Splice{1, 2, "\n"}));
    EXPECT_EQ(smallestSplice("aa", "aaa"), (Splice{2, 0, "a"}));
}

TEST(YamlEdit, ChangesOnlyTheValue) {
    EXPECT_EQ(withEventTime("models:\n- name: 'sales' # ours\n  config:\n    event_time: \"old\"  # when\n"),
              "models:\n- name: 'sales' # ours\n  config:\n    event_time: sold_at  # when\n");
}

TEST(YamlEdit, AddsWhatIsMissingAtTheFilesOwnIndentAndLineEnding) {
    EXPECT_EQ(
        withEventTime("models:\r\n    -   name: sales # ours\r\n    -   name: other\r\n"),
        "models:\r\n    -   name: sales # ours\r\n        config:\r\n          event_time: sold_at\r\n    -   name: other\r\n");
    EXPECT_EQ(
        withEventTime("models:\n- name: other\n  description: |\n    Two\n    lines\n\n# end\n"),
        "models:\n- name: other\n  description: |\n    Two\n    lines\n- name: sales\n  config:\n    event_time: sold_at\n\n# end\n");
    EXPECT_EQ(withEventTime("version: 2"),
              "version: 2\nmodels:\n  - name: sales\n    config:\n      event_time: sold_at");
    EXPECT_EQ(withEventTime("models:\n  - name: sales\n    config: # later\n"),
              "models:\n  - name: sales\n    config: # later\n      event_time: sold_at\n");
    EXPECT_EQ(withEventTime("# nothing yet\n"),
              "# nothing yet\nmodels:\n  - name: sales\n    config:\n      event_time: sold_at\n");
}

TEST(YamlEdit, KeepsFlowStyle) {
    EXPECT_EQ(withEventTime("models: [{name: sales, config: {tags: [a]}}]"),
              "models: [{name: sales, config: {tags: [a], event_time: sold_at}}]");
    EXPECT_EQ(withEventTime("models: []"), "models: [{name: sales, config: {event_time: sold_at}}]");
}

TEST(YamlEdit, OverridesAMergedKeyAndRefusesAnAlias) {
    const std::string base = "base: &base\n  event_time: old\nmodels:\n  - name: sales\n    config:";
    EXPECT_EQ(withEventTime(base + "\n      <<: *base\n"),
              base + "\n      <<: *base\n      event_time: sold_at\n");
    const auto shared = setYamlValue(base + " *base\n", "schema.yml", eventTimeOfSales, Yaml::ofText("x"));
    ASSERT_FALSE(shared);
    EXPECT_THAT(shared.error().message, HasSubstr("anchor"));
}

TEST(YamlEdit, QuotesTextThatWouldBeReadAsSomethingElse) {
    for (const std::string text :
         {"yes", "2024-10-01", "010", "a: b", "#x", "{{ x }}", "\"q\" \\", "- a", "", "null", "売上"}) {
        const Yaml read = must(parseYaml("k: " + yamlLiteral(Yaml::ofText(text)), "f"))["k"];
        EXPECT_EQ(read.kind, YamlKind::Text) << text;
        EXPECT_EQ(read.text, text);
    }
}

TEST(YamlEdit, RemovesAKeyAndWhatItLeavesEmpty) {
    EXPECT_EQ(
        withoutEventTime(
            "models:\n  - name: sales\n    config:\n      event_time: x\n    # kept\n    columns: []\n"),
        "models:\n  - name: sales\n    # kept\n    columns: []\n");
    EXPECT_EQ(withoutEventTime("models: [{name: sales, config: {event_time: x, tags: a}}]"),
              "models: [{name: sales, config: {tags: a}}]");
    EXPECT_EQ(must(removeYamlValue("models:\n  - name: a\n    x: 1\n  - name: b\n", "f",
                                   {{"models"}, itemNamed("a")})),
              "models:\n  - name: b\n");
}

TEST(ConfigCall, ChangesOnlyTheArgument) {
    EXPECT_EQ(withArgument("-- config(batch_size='x')\n{{ config( batch_size = \"day\" , a=1) }} {# why #}",
                           {"batch_size"}, "hour"),
              "-- config(batch_size='x')\n{{ config( batch_size = 'hour' , a=1) }} {# why #}");
}

TEST(ConfigCall, AddsAnArgumentInTheCallsOwnLayout) {
    EXPECT_EQ(withArgument("{{ config(a=1) }}", {"b"}, "x"), "{{ config(a=1, b='x') }}");
    EXPECT_EQ(withArgument("{{ config(\r\n  a=1,\r\n) }}", {"b"}, "x"),
              "{{ config(\r\n  a=1,\r\n  b='x',\r\n) }}");
    EXPECT_EQ(withArgument("{{ config(**more()) }}", {"b"}, "x"), "{{ config(b='x', **more()) }}");
    EXPECT_EQ(withArgument("{{ config({'a': 1}) }}", {"b"}, "x"), "{{ config({'a': 1, 'b': 'x'}) }}");
    EXPECT_EQ(withArgument("select 1", {"b"}, "it's \"x\""), "{{ config(b='it\\'s \"x\"') }}\n\nselect 1");
}

TEST(ConfigCall, ReachesIntoDicts) {
    EXPECT_EQ(withArgument("{{ config(a=1) }}", {"meta", "z"}, "x"), "{{ config(a=1, meta={'z': 'x'}) }}");
    EXPECT_EQ(withArgument("{{ config(meta={'o': f(1, 2)}) }}", {"meta", "z"}, "x"),
              "{{ config(meta={'o': f(1, 2), 'z': 'x'}) }}");
    EXPECT_EQ(must(removeConfigArgument("{{ config(a=1, meta={'z': 'x'}, b=2) }}", {"meta", "z"})),
              "{{ config(a=1, b=2) }}");
    EXPECT_EQ(must(removeConfigArgument("{{ config(\n  a=1,\n  b=2\n) }}", {"a"})),
              "{{ config(\n  b=2\n) }}");
}

TEST(ConfigCall, NeverOverwritesWhatIsComputed) {
    for (const char* source :
         {"{{ config(begin=var('b')) }}", "{{ config(begin='a' ~ 'b') }}",
          "{% if x %}{{ config(begin='a') }}{% endif %}", "{{ config(begin='a') }}{{ config(begin='b') }}"}) {
        EXPECT_TRUE(findConfigArgument(source, {"begin"})->computed) << source;
        EXPECT_FALSE(setConfigArgument(source, {"begin"}, Yaml::ofText("x"))) << source;
        EXPECT_FALSE(removeConfigArgument(source, {"begin"})) << source;
    }
}

} // namespace
} // namespace daybook::design
