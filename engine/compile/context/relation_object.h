#pragma once

#include "compile/manifest.h"
#include "jinja/object.h"

namespace daybook {

/// What templates have done with a relation.
struct RelationUse {
    bool printed = false;
    bool rendered = false;
    bool schemaRead = false;
    bool nameRead = false;
};

/// A relation as templates hold it.
struct RelationFacts {
    Relation relation;
    std::string type;              ///< dbt's: `table`, `view`, `cte`; empty if unknown.
    Quoting included;              ///< Which parts are printed.
    std::optional<NodeIndex> node; ///< The input that it is.
    bool filtered = false;         ///< As in InputUse.
    std::string where;             ///< The filter's clause, if there is a window.
    std::string standIn;
    std::shared_ptr<RelationUse> use;
};

/// dbt's Relation. Printed, a filtered input is a subquery; `placeRelations` then gives it an alias.
class RelationObject final : public jinja::Object {
public:
    RelationObject(const Dialect& dialect, RelationFacts facts)
        : m_dialect(dialect), m_facts(std::move(facts)) {}

    const RelationFacts& facts() const { return m_facts; }
    /// With neither filter nor stand-in.
    std::string name() const;
    /// What a query reads.
    std::string sql() const;
    std::string alias() const;

    std::string_view typeName() const override { return "Relation"; }
    Result<jinja::Value> attribute(std::string_view name) override;
    Result<jinja::Value> item(const jinja::Value& key) override { return attribute(key.str()); }
    bool isMapping() const override { return true; }
    std::optional<jinja::List> iterate() override;
    bool isTracked() const override { return true; }
    std::string str() const override;
    std::string repr() const override { return "<Relation " + name() + ">"; }
    std::partial_ordering compare(const jinja::Value& other) const override;

private:
    jinja::Value part(std::string_view name) const;
    jinja::Value rendered() const;
    /// A method that gives a changed copy.
    jinja::Value changing(void (*change)(RelationFacts&, const jinja::Arguments&));

    const Dialect& m_dialect;
    RelationFacts m_facts;
};

jinja::Value relationValue(const Dialect& dialect, RelationFacts facts);

/// Changes the parts that a dict such as `{'schema': false}` names.
void applyPolicy(Quoting& policy, const jinja::Value& parts);

std::string_view relationTypeName(RelationKind kind);

} // namespace daybook
