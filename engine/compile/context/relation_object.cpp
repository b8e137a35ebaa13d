#include "compile/context/relation_object.h"

#include "base/text.h"
#include "jinja/render.h"
#include "project/values.h"

#include <algorithm>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Value;

Value policyValue(const Quoting& policy) {
    return jinja::Dict{
        {"database", policy.database}, {"schema", policy.schema}, {"identifier", policy.identifier}};
}

/// The arguments of a method that takes a database, a schema and an identifier.
Value partsGiven(const Arguments& arguments) {
    static constexpr std::array names = {"database", "schema", "identifier"};
    jinja::Dict parts;
    for (std::size_t i = 0; i < std::min(names.size(), arguments.positional.size()); ++i)
        parts.set(names[i], arguments.positional[i]);
    for (const auto& [name, value] : arguments.keywords)
        parts.set(name, value);
    return parts;
}

void applyPath(RelationFacts& facts, const Value& parts) {
    Relation relation = facts.relation;
    const auto take = [&](std::string_view name, std::string& part) {
        if (const Value given = parts.get(name); !given.isMissing())
            part = given.isNull() ? "" : given.str();
    };
    take("database", relation.database);
    take("schema", relation.schema);
    take("identifier", relation.identifier);
    if (relation != facts.relation)
        facts = {.relation = relation, .type = facts.type, .included = facts.included};
}

void incorporate(RelationFacts& facts, const Arguments& arguments) {
    applyPath(facts, arguments.keyword("path"));
    applyPolicy(facts.relation.quoting, arguments.keyword("quote_policy"));
    applyPolicy(facts.included, arguments.keyword("include_policy"));
    if (const Value type = arguments.keyword("type"); !type.isMissing())
        facts.type = type.isNull() ? "" : type.str();
}

void toInformationSchema(RelationFacts& facts, const Arguments& arguments) {
    const Value view =
        arguments.positional.empty() ? arguments.keyword("view_name") : arguments.positional[0];
    facts = {.relation = {facts.relation.database,
                          "INFORMATION_SCHEMA",
                          view.isNull() ? "" : view.str(),
                          {facts.relation.quoting.database, false, false}}};
}

} // namespace

std::string RelationObject::name() const {
    if (m_facts.included == Quoting())
        return m_dialect.render(m_facts.relation);
    const Relation& whole = m_facts.relation;
    const Quoting& included = m_facts.included;
    return m_dialect.render({included.database ? whole.database : "", included.schema ? whole.schema : "",
                             included.identifier ? whole.identifier : "", whole.quoting});
}

std::string RelationObject::sql() const {
    const std::string read = m_facts.standIn.empty() ? name() : m_facts.standIn;
    return m_facts.where.empty() ? read : "(select * from " + read + " " + m_facts.where + ")";
}

std::string RelationObject::alias() const {
    return m_dialect.render({.identifier = m_facts.relation.identifier, .quoting = m_facts.relation.quoting});
}

std::string RelationObject::str() const {
    if (m_facts.use)
        m_facts.use->printed = true;
    return sql();
}

Value RelationObject::rendered() const {
    if (m_facts.use)
        m_facts.use->rendered = true;
    const auto whole = std::make_shared<RelationObject>(
        m_dialect, RelationFacts{m_facts.relation, m_facts.type, m_facts.included, m_facts.node});
    const std::string text = whole->sql();
    return {text, {{0, text.size(), whole}}};
}

Value RelationObject::changing(void (*change)(RelationFacts&, const Arguments&)) {
    return method([this, change](jinja::Render&, const Arguments& arguments) -> Result<Value> {
        RelationFacts facts = m_facts;
        change(facts, arguments);
        return relationValue(m_dialect, std::move(facts));
    });
}

Value RelationObject::part(std::string_view name) const {
    const Relation& relation = m_facts.relation;
    RelationUse unheard;
    RelationUse& use = m_facts.use ? *m_facts.use : unheard;
    if (name == "database" || name == "project")
        return noneIfEmpty(relation.database);
    if (name == "schema" || name == "dataset") {
        use.schemaRead = true;
        return noneIfEmpty(relation.schema);
    }
    if (name == "identifier" || name == "name" || name == "table") {
        use.nameRead = true;
        return noneIfEmpty(relation.identifier);
    }
    if (name == "path")
        return jinja::Dict{
            {"database", part("database")}, {"schema", part("schema")}, {"identifier", part("name")}};
    if (name == "type")
        return noneIfEmpty(m_facts.type);
    if (name == "is_table" || name == "is_view" || name == "is_cte" || name == "is_materialized_view")
        return name.substr(3) == m_facts.type;
    if (name == "quote_policy")
        return policyValue(relation.quoting);
    if (name == "include_policy")
        return policyValue(m_facts.included);
    if (name == "metadata")
        return jinja::Dict{{"type", "BaseRelation"}};
    return {};
}

Result<Value> RelationObject::attribute(std::string_view name) {
    if (name == "render")
        return method([this](jinja::Render&, const Arguments&) -> Result<Value> { return rendered(); });
    if (name == "include")
        return changing([](RelationFacts& facts, const Arguments& given) {
            applyPolicy(facts.included, partsGiven(given));
        });
    if (name == "quote")
        return changing([](RelationFacts& facts, const Arguments& given) {
            applyPolicy(facts.relation.quoting, partsGiven(given));
        });
    if (name == "replace_path")
        return changing(
            [](RelationFacts& facts, const Arguments& given) { applyPath(facts, partsGiven(given)); });
    if (name == "without_identifier")
        return changing([](RelationFacts& facts, const Arguments&) {
            applyPath(facts, jinja::Dict{{"identifier", nullptr}});
        });
    if (name == "incorporate")
        return changing(incorporate);
    if (name == "information_schema")
        return changing(toInformationSchema);
    if (name == "quoted")
        return method([this](jinja::Render&, const Arguments& arguments) -> Result<Value> {
            TRY_ASSIGN(const auto given, arguments.bind("quoted", {"identifier"}));
            return m_dialect.quote(given[0].str());
        });
    if (name == "matches")
        return method([this](jinja::Render&, const Arguments& arguments) -> Result<Value> {
            const Value parts = partsGiven(arguments);
            return std::ranges::all_of(parts.asDict(), [&](const auto& entry) {
                return entry.second.isNull() ||
                       equalsIgnoringCase(part(entry.first.str()).str(), entry.second.str());
            });
        });
    return part(name);
}

std::optional<jinja::List> RelationObject::iterate() {
    return jinja::List{"path", "type", "quote_policy", "include_policy", "metadata"};
}

std::partial_ordering RelationObject::compare(const Value& other) const {
    const auto* relation = other.as<RelationObject>();
    return relation && relation->name() == name() ? std::partial_ordering::equivalent
                                                  : std::partial_ordering::unordered;
}

Value relationValue(const Dialect& dialect, RelationFacts facts) {
    return std::make_shared<RelationObject>(dialect, std::move(facts));
}

void applyPolicy(Quoting& policy, const Value& parts) {
    const auto take = [&](std::string_view name, bool& part) {
        if (const Value given = parts.get(name); !given.isNull())
            part = given.truthy();
    };
    take("database", policy.database);
    take("schema", policy.schema);
    take("identifier", policy.identifier);
}

std::string_view relationTypeName(RelationKind kind) {
    switch (kind) {
    case RelationKind::View: return "view";
    case RelationKind::MaterializedView: return "materialized_view";
    case RelationKind::External: return "external";
    default: return "table";
    }
}

} // namespace daybook
