#include "project/base_context.h"

#include "base/secrets.h"
#include "base/text.h"
#include "jinja/json.h"
#include "jinja/modules.h"
#include "jinja/operations.h"
#include "project/yaml_text.h"

#include <QProcessEnvironment>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

constexpr const char* secretPrefix = "DBT_ENV_SECRET";

BaseContext& baseContextOf(Render& render) {
    return dynamic_cast<BaseContext&>(render.context());
}

Value orFallback(Result<Value> result, const Value& fallback) {
    return result ? std::move(*result) : fallback.isMissing() ? Value::none() : fallback;
}

Result<Value> envVar(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("env_var", {"var", "default"}, 1));
    const std::string name = given[0].str();
    if (name.starts_with(secretPrefix) && !baseContextOf(render).allowsSecrets())
        return fail(
            fmt::format("the secret variable {} may be read only in profiles.yml and packages.yml", name));
    if (qEnvironmentVariableIsSet(name.c_str()))
        return qEnvironmentVariable(name.c_str()).toStdString();
    if (given[1].isNull())
        return fail(
            fmt::format("the environment variable {} is not set", name),
            fmt::format("Set it before starting Daybook, or give a default: env_var('{}', 'value').", name));
    return given[1];
}

class VarFunction final : public jinja::Object {
public:
    std::string_view typeName() const override { return "Var"; }
    bool isCallable() const override { return true; }

    Result<Value> call(Render& render, const Arguments& arguments) override {
        TRY_ASSIGN(const auto given, arguments.bind("var", {"var_name", "default"}, 1));
        BaseContext& context = baseContextOf(render);
        const std::string name = given[0].str();
        TRY_ASSIGN(Value value, context.var(name));
        if (value.isMissing() && given[1].isMissing() && !context.forgiveMissingVar(name))
            return fail(fmt::format("the var '{}' is not set", name), context.missingVarHint(name));
        return !value.isMissing() ? value : given[1].isMissing() ? Value::none() : given[1];
    }

    Result<Value> attribute(std::string_view name) override {
        if (name != "has_var")
            return Value();
        return jinja::function([](Render& render, const Arguments& arguments) -> Result<Value> {
            TRY_ASSIGN(const auto given, arguments.bind("has_var", {"var_name"}));
            TRY_ASSIGN(const Value value, baseContextOf(render).var(given[0].str()));
            return !value.isMissing();
        });
    }
};

Result<Value> toJsonText(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("tojson", {"value", "default", "sort_keys"}, 1));
    return orFallback(jinja::toJson(given[0], {.sortKeys = given[2].truthy()}), given[1]);
}

Result<Value> fromJsonText(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("fromjson", {"string", "default"}, 1));
    return orFallback(jinja::fromJson(given[0].str()), given[1]);
}

Result<Value> toYamlText(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("toyaml", {"value", "default", "sort_keys"}, 1));
    const auto show = [&](const Yaml& value) { return Value(yamlText(value, given[2].truthy())); };
    return orFallback(toYaml(given[0]).map(show), given[1]);
}

Result<Value> fromYamlText(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("fromyaml", {"value", "default"}, 1));
    const auto convert = [](const Yaml& value) { return toValue(value, Dates::AsDates); };
    return orFallback(parseYaml(given[0].str(), {}).map(convert), given[1]);
}

Result<Value> strictSet(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("set_strict", {"value"}));
    return jinja::itemsOf(given[0]).map(Value::set);
}

Result<Value> lenientSet(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("set", {"value", "default"}, 1));
    return orFallback(jinja::itemsOf(given[0]).map(Value::set), given[1]);
}

Result<Value> strictZip(Render&, const Arguments& arguments) {
    std::vector<jinja::List> lists;
    for (const Value& argument : arguments.positional) {
        TRY_ASSIGN(lists.emplace_back(), jinja::itemsOf(argument));
    }
    jinja::List rows;
    const auto hasNext = [&](const jinja::List& list) { return rows.size() < list.size(); };
    while (!lists.empty() && std::ranges::all_of(lists, hasNext)) {
        jinja::List row;
        for (const jinja::List& list : lists)
            row.push_back(list[rows.size()]);
        rows.push_back(Value::tuple(std::move(row)));
    }
    return rows;
}

Result<Value> lenientZip(Render& render, const Arguments& arguments) {
    return orFallback(strictZip(render, arguments), arguments.keyword("default"));
}

Result<Value> logMessage(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("log", {"msg", "info"}, 1));
    if (given[1].truthy())
        baseContextOf(render).log(given[0].str());
    return "";
}

Result<Value> printMessage(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("print", {"msg"}));
    baseContextOf(render).log(given[0].str());
    return "";
}

Result<Value> localMd5(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("local_md5", {"value"}));
    return md5Hex(given[0].str());
}

/// For each key of the first dict of lists, its items that the second lacks, whatever their case.
Result<Value> diffOfTwoDicts(Render&, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("diff_of_two_dicts", {"dict_a", "dict_b"}));
    TRY_ASSIGN(const jinja::Dict first, jinja::dictOf(given[0]));
    TRY_ASSIGN(const jinja::Dict second, jinja::dictOf(given[1]));
    const auto folded = [](const Value& value) { return QString::fromStdString(value.str()).toCaseFolded(); };
    std::set<std::pair<QString, QString>> excluded;
    for (const auto& [key, items] : second) {
        for (const Value& item : jinja::itemsOf(items).value_or(jinja::List()))
            excluded.emplace(folded(key), folded(item));
    }
    jinja::Dict difference;
    for (const auto& [key, items] : first) {
        TRY_ASSIGN(jinja::List rest, jinja::itemsOf(items));
        const QString name = folded(key);
        std::erase_if(rest, [&](const Value& item) { return excluded.contains({name, folded(item)}); });
        if (!rest.empty())
            difference.set(key, std::move(rest));
    }
    return difference;
}

const jinja::Dict& baseNames() {
    static const jinja::Dict names = {
        {"env_var", jinja::function(envVar)},
        {"var", std::make_shared<VarFunction>()},
        {"tojson", jinja::function(toJsonText)},
        {"fromjson", jinja::function(fromJsonText)},
        {"toyaml", jinja::function(toYamlText)},
        {"fromyaml", jinja::function(fromYamlText)},
        {"set", jinja::function(lenientSet)},
        {"set_strict", jinja::function(strictSet)},
        {"zip", jinja::function(lenientZip)},
        {"zip_strict", jinja::function(strictZip)},
        {"log", jinja::function(logMessage)},
        {"print", jinja::function(printMessage)},
        {"local_md5", jinja::function(localMd5)},
        {"diff_of_two_dicts", jinja::function(diffOfTwoDicts)},
        {"modules", jinja::modules()},
        {"dbt_version", dbtVersion},
        {"thread_id", "MainThread"},
    };
    return names;
}

Value flagsOf(const Invocation& invocation) {
    return jinja::record("Namespace", {{"FULL_REFRESH", invocation.fullRefresh},
                                       {"WHICH", invocation.command},
                                       {"STORE_FAILURES", false},
                                       {"EMPTY", false},
                                       {"DEBUG", false},
                                       {"WARN_ERROR", false}});
}

Value argumentsOf(const Invocation& invocation) {
    return jinja::Dict{{"which", invocation.command},
                       {"invocation_command", "dbt " + invocation.command},
                       {"full_refresh", invocation.fullRefresh},
                       {"vars", invocation.vars.isMap() ? toValue(invocation.vars) : jinja::Dict()}};
}

} // namespace

Value BaseContext::lookup(std::string_view name) {
    if (const Value* found = baseNames().findText(name))
        return *found;
    if (name == "target" && !m_invocation.target.isNull()) {
        if (m_target.isMissing())
            m_target = toValue(m_invocation.target);
        return m_target;
    }
    if (name == "run_started_at")
        return jinja::datetimeValue(now());
    if (name == "invocation_id")
        return m_invocation.id;
    if (name == "project_name")
        return m_invocation.projectName;
    if (name == "flags")
        return flagsOf(m_invocation);
    if (name == "invocation_args_dict")
        return argumentsOf(m_invocation);
    return {};
}

Result<Value> BaseContext::var(const std::string& name) {
    const YamlEntry* entry = m_invocation.vars.find(name);
    return entry ? toValue(entry->value, Dates::AsDates) : Value();
}

std::string BaseContext::missingVarHint(const std::string& name) const {
    return fmt::format("Only --vars reaches this file. Pass it there, or give a default: var('{}', 'value').",
                       name);
}

void registerSecretVariables() {
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        if (name.startsWith(QLatin1String(secretPrefix)))
            registerSecret(environment.value(name).toStdString());
    }
}

} // namespace daybook
