#include "base/parallel.h"
#include "jinja/json.h"
#include "jinja/operations.h"
#include "rendering.h"
#include "support/must.h"

#include <gmock/gmock.h>

namespace daybook::jinja {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Table : public Object {
public:
    explicit Table(std::string name) : m_name(std::move(name)) {}

    std::string_view typeName() const override { return "Table"; }
    std::string str() const override { return m_name; }
    bool isTracked() const override { return true; }
    Result<Value> attribute(std::string_view name) override {
        if (name != "with_suffix")
            return Value();
        return method([this](Render&, const Arguments& arguments) -> Result<Value> {
            TRY_ASSIGN(const auto given, arguments.bind("with_suffix", {"suffix"}));
            return Value(m_name + given[0].str());
        });
    }

private:
    std::string m_name;
};

class Settings : public Object {
public:
    std::string_view typeName() const override { return "Settings"; }
    bool isMapping() const override { return true; }
    std::optional<List> iterate() override { return List{"schema"}; }
    Result<Value> item(const Value& key) override { return key == "schema" ? Value("raw") : Value(); }
};

Value nativeValue(std::string_view source, Dict names = {}) {
    DictContext context(std::move(names));
    const Result<Value> value = renderNative(*Template::parse(source), context);
    return value ? *value : Value("error: " + value.error().message);
}

TEST(Host, ObjectsHaveMethodsWithKeywords) {
    const Dict names{{"t", std::make_shared<Table>("sales")}};
    EXPECT_EQ(rendered("{{ t.with_suffix(suffix='_tmp') }} {{ t.nothing is defined }}", names),
              "sales_tmp False");
    EXPECT_EQ(rendered("\n {{ t.with_suffix() }}", names),
              "model.sql:2:7: with_suffix() needs the argument 'suffix'");
}

TEST(Host, ValuesThatHoldThemselvesAreFreedWithTheContext) {
    for (const char* source :
         {"{% set a = [t] %}{% do a.append(a) %}", "{% set a = [t] %}{% do a.extend([(a.append,)]) %}",
          "{% set a = {'t': t} %}{% do a.update(b={'a': a}) %}",
          "{% set a = {'t': t} %}{% do a.setdefault('c', cycler(a).next) %}",
          "{% set a = namespace(t=t) %}{% set a.a = a %}",
          "{% for x in [t] %}{% do loop.changed(loop) %}{% endfor %}",
          "{% for i in range(500) %}{% set a = [t] %}{% do a.insert(0, a) %}{% endfor %}"}) {
        const auto table = std::make_shared<Table>("sales");
        EXPECT_EQ(rendered(source, {{"t", table}}), "");
        EXPECT_EQ(table.use_count(), 1) << source;
    }
}

TEST(Host, AValueThatOutlivesItsContextIsWhole) {
    const Value kept =
        nativeValue("{% set a, b = [], [] %}{% do b.append(1) %}{% do a.extend([a, b]) %}{{ a }}");
    EXPECT_EQ(kept.repr(), "[[...], [1]]");
    kept.asList().clear();
}

TEST(Host, AMappingActsAsADict) {
    EXPECT_EQ(
        rendered(
            "{{ s.schema }} {{ s.get('x', 1) }} {{ 'schema' in s }} {{ dict(**s) }} {{ s.items() | list }}",
            {{"s", std::make_shared<Settings>()}}),
        "raw 1 True {'schema': 'raw'} [('schema', 'raw')]");
}

TEST(Host, FindsWhereAnObjectsTextLands) {
    Dict names = macrosIn("{% macro pick(t) %}\n  select * from {{ t }}\n{% endmacro %}");
    names.set("t", std::make_shared<Table>("raw.sales"));
    for (const std::string_view source :
         {"from {{ t }} x", "é {{ pick(t) | trim | indent }}",
          "{% set q %}a {{ t }}{% endset %}b {{ q ~ ';' }}", "{{ 'from %s' % t }}",
          "{{ 'from {}'.format(t) }}", "{{ ['a', t] | join(', ') }}",
          "{{ 'from X'.replace('X', t | string) + '!' }}", "{{ ('a ' ~ t)[1:] }}"}) {
        const Result<Rendered> result = tryRender(source, names);
        ASSERT_TRUE(result) << source;
        ASSERT_EQ(result->marks.size(), 1U) << source;
        EXPECT_EQ(result->text.substr(result->marks[0].offset, result->marks[0].length), "raw.sales")
            << source;
    }
    EXPECT_TRUE(tryRender("{{ t | replace('raw', 'old') }}", names)->marks.empty());
}

TEST(Host, MapsOutputLinesToSourceLines) {
    const auto result =
        tryRender("select\n{% for c in 'ab' -%}\n  {{ c }},\n{% endfor -%}\n{{ 'x\ny' }}\nfrom t", {},
                  {.mapLines = true});
    EXPECT_EQ(result->text, "select\na,\nb,\nx\ny\nfrom t");
    EXPECT_THAT(result->sourceLines, ElementsAre(1, 3, 3, 5, 5, 7));
}

TEST(Host, MacrosSeeTheCallingContextAndReturnValues) {
    const Dict macros = macrosIn(R"(
        {% macro first_over(items, limit=floor) %}
            ignored{% for i in items %}{% if i > limit %}{{ return([i]) }}{% endif %}{% endfor %}{{ explode() }}
        {% endmacro %})");
    DictContext context({{"floor", 2}});
    EXPECT_EQ(call(macros.get("first_over"), {.positional = {Value(List{1, 5, 9})}}, context)->repr(), "[5]");
}

TEST(Host, NothingIsEvaluatedAfterAReturn) {
    const Dict macros =
        macrosIn("{% macro m(log) %}{% do log.append(return(1)).x + log.append(2) %}{% endmacro %}");
    EXPECT_EQ(rendered("{% set log = [] %}{{ m(log) }} {{ log }}", macros), "1 []");
    EXPECT_THAT(rendered("{{ return(1) }}"), HasSubstr("only inside a macro"));
}

TEST(Host, ANativeFunctionCanRunACallBlock) {
    const Value shout = function([](Render& render, const Arguments& arguments) -> Result<Value> {
        TRY_ASSIGN(const Value body, render.call(arguments.keyword("caller"), {}));
        return Value(body.str() + "!");
    });
    EXPECT_EQ(rendered("{% set x = 'hey' %}{% call shout() %}{{ x }}{% endcall %}", {{"shout", shout}}),
              "hey!");
}

TEST(Host, UndefinedValuesCanBeLenient) {
    EXPECT_EQ(rendered("[{{ a.b['c'](1).d }}]", {}, {.lenientUndefined = true}), "[]");
    EXPECT_EQ(rendered("[{{ a.b }}]"), "model.sql:1:5: 'a' is undefined");
}

TEST(Host, YamlValuesKeepTheirTypes) {
    EXPECT_EQ(nativeValue("{{ n }}", {{"n", 4}}).repr(), "4");
    EXPECT_EQ(nativeValue("{{ n }} ", {{"n", 4}}).repr(), "'4 '");
    EXPECT_EQ(nativeValue("{{ '4' }}").repr(), "'4'");
    EXPECT_EQ(nativeValue("{{ '4' | as_number }}").repr(), "4");
    EXPECT_EQ(nativeValue("{{ 4 | as_text }}").repr(), "'4'");
    EXPECT_EQ(nativeValue("{% if 1 %}{{ 'True' | as_bool }}{% endif %}").repr(), "True");
    EXPECT_EQ(nativeValue("{{ \"[1, {'a': None}]\" | as_native }}").repr(), "[1, {'a': None}]");
    EXPECT_EQ(nativeValue("{{ 'range(3)' | as_native }}").repr(), "'range(3)'");
    EXPECT_EQ(nativeValue("{{ 'yes' | as_bool }}").str(), "error: as_bool cannot read 'yes'");
    EXPECT_EQ(rendered("{{ ['4' | as_number] }}"), "['4']");
}

TEST(Host, TheClockIsTheContexts) {
    struct Frozen : DictContext {
        using DictContext::DictContext;
        Instant now() override {
            ++reads;
            return test::utc("2024-10-11 20:30");
        }
        int reads = 0;
    } context({{"modules", modules()}});
    const auto source =
        Template::parse("{{ modules.datetime.date.today() }} "
                        "{{ modules.datetime.datetime.now(modules.pytz.timezone('Asia/Tokyo')) }}");
    EXPECT_EQ(render(*source, context)->text, "2024-10-11 2024-10-12 05:30:00+09:00");
    EXPECT_EQ(context.reads, 2);
}

TEST(Host, ManyThreadsShareOneTemplate) {
    const Dict macros =
        macrosIn("{% macro total(n) %}{% set l = [] %}{% for i in range(n) %}{% do l.append(i) %}"
                 "{% endfor %}{{ return(l | sum) }}{% endmacro %}");
    const Template source = *Template::parse("{{ total(n) }}");
    parallelFor(
        64,
        [&](std::size_t n) {
            DictContext shared(macros);
            DictContext context({{"n", n + 1}}, &shared);
            EXPECT_EQ(render(source, context)->text, std::to_string(n * (n + 1) / 2));
        },
        4);
}

TEST(Host, JsonKeepsItsOrderAndTypes) {
    const Value original = *fromJson(R"({"z": [1, 2.5, null], "a": {"é": true}})");
    EXPECT_EQ(original.repr(), "{'z': [1, 2.5, None], 'a': {'é': True}}");
    EXPECT_EQ(*toJson(original), R"({"z": [1, 2.5, null], "a": {"\u00e9": true}})");
    EXPECT_FALSE(fromJson("{'a': 1}"));
}

} // namespace
} // namespace daybook::jinja
