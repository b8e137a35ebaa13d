#include "compile/context/config_object.h"

#include "compile/context/node_object.h"

#include <fmt/format.h>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

Result<> noteConfig(Render& render, std::string key, const Value& value) {
    NodeContext& context = contextOf(render);
    if (context.manifest)
        return {};
    const Span call = render.outermostSpan();
    Setting setting{std::move(key),
                    {},
                    ConfigLayer::ConfigCall,
                    context.node.file,
                    {.line = call.line, .column = call.column}};
    TRY_ASSIGN(setting.value, toYaml(value));
    setting.value.style = YamlStyle::Computed;
    setting.value.place = setting.keyPlace;
    context.found.configs.push_back(std::move(setting));
    return {};
}

Result<Value> readConfig(Render& render, const Arguments& arguments, bool inMeta, bool required) {
    TRY_ASSIGN(const auto given, arguments.bind("config.get", {"name", "default", "validator"}, 1));
    NodeContext& context = contextOf(render);
    if (!context.manifest)
        return "";
    const std::string key = given[0].str();
    const Value value = inMeta ? configValue(context, "meta").get(key) : configValue(context, key);
    if (value.isMissing() && required)
        return fail(fmt::format("the config '{}' is required here, and is not set", key));
    return !value.isNull() ? value : given[1].isMissing() ? Value::none() : given[1];
}

Value configReader(bool inMeta, bool required) {
    return jinja::function([=](Render& render, const Arguments& arguments) {
        return readConfig(render, arguments, inMeta, required);
    });
}

Result<Value> setConfig(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("config.set", {"name", "value"}));
    TRY(noteConfig(render, given[0].str(), given[1]));
    return "";
}

Value persistsDocs(const char* part) {
    return jinja::function([part](Render& render, const Arguments&) -> Result<Value> {
        return contextOf(render).node.settings["persist_docs"][part].boolean().value_or(false);
    });
}

class ConfigObject final : public jinja::Object {
public:
    std::string_view typeName() const override { return "config"; }
    bool isCallable() const override { return true; }
    Result<Value> attribute(std::string_view name) override { return m_methods.get(name); }

    Result<Value> call(Render& render, const Arguments& arguments) override {
        if (arguments.positional.size() > 1 ||
            (!arguments.positional.empty() && !arguments.positional[0].isDict()))
            return fail("config() takes named arguments, or one dict", "Write config(materialized='table').");
        for (const Value& dict : arguments.positional) {
            for (const auto& [key, value] : dict.asDict())
                TRY(noteConfig(render, key.str(), value));
        }
        for (const auto& [key, value] : arguments.keywords)
            TRY(noteConfig(render, key, value));
        return "";
    }

private:
    const jinja::Dict m_methods = {
        {"get", configReader(false, false)},
        {"require", configReader(false, true)},
        {"meta_get", configReader(true, false)},
        {"meta_require", configReader(true, true)},
        {"set", jinja::function(setConfig)},
        {"persist_relation_docs", persistsDocs("relation")},
        {"persist_column_docs", persistsDocs("columns")},
    };
};

} // namespace

Value configObject() {
    return std::make_shared<ConfigObject>();
}

} // namespace daybook
