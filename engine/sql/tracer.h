#pragma once

#include "sql/scope.h"

namespace daybook::sql {

/// What is known of the rows of a query or of a part of one.
///
/// While there is no obstacle, the filtered rows over several batches are those of each batch put together.
/// Whatever the obstacles, a field's time holds for a query over one batch.
struct Rows {
    Fields fields = unknownFields();
    bool filtered = false; ///< They depend on the window.
    bool rowForRow = false;
    bool aggregates = false;
    bool readsItself = false;
    std::string obstacle;

    /// The first obstacle is the one reported.
    void obstruct(std::string_view why);
    /// Takes on what a part passes to the whole, however it is used.
    void include(const Rows& part);
};

/// Walks a query from its inputs to its output. Its clauses are read in tracer.cpp, and FROM in joins.cpp.
class Tracer {
public:
    explicit Tracer(const BatchQuery& query) : m_query(query), m_rules(query) {}

    /// `select` is the body of a SelectStmt.
    Rows trace(const Node& select);

private:
    /// The keys by which a clause brings rows together. One of them has to keep the batches apart.
    struct Keys {
        std::string complaint;
        const Node* expressions = nullptr; ///< Null for DISTINCT, whose keys are the output.
        bool mayNameOutputs = false;
    };

    /// One SELECT, as it is being read.
    struct Block {
        const Node& select;
        Rows rows;
        Scope scope;
        std::vector<const Node*> outputs; ///< The expression of each field, or null for one from a star.
        std::vector<Keys> keys;
        bool insideAggregate = false;
        bool mayTotal =
            false; ///< It may give a row that stands for all its input, even none, with NULL for a time.
    };

    void defineCtes(const Node& with);
    Rows traceSetOperation(const Node& select);
    Rows traceBlock(const Node& select);
    void readOutputs(Block& block);
    void inspect(const Node& node, Block& block);
    void inspectCall(const Node& call, Block& block);
    void inspectColumn(const Node& column, Block& block) const;
    void noteGrouping(Block& block) const;
    bool keepsBatchesApart(const Keys& keys, const Block& block) const;
    std::pair<MaybeTime, const Node*> resolveKey(const Node& key, bool mayNameOutputs,
                                                 const Block& block) const;

    void readFrom(Block& block);
    Scope readFromItem(const Node& item, Block& block);
    Scope readJoin(const Node& join, Block& block);
    Fields joinUsing(const std::vector<std::string>& names, std::string_view type, const Scope& left,
                     const Scope& right, Scope& joined) const;
    void linkEquated(const Node& condition, Scope& scope) const;
    Rows namedRows(const Node& relation) const;
    Fields inputFields(const std::vector<std::string>& columns, const FilteredInput* filtered) const;

    const BatchQuery& m_query;
    TimeRules m_rules;
    std::vector<std::pair<std::string, Rows>> m_ctes; ///< The innermost last.
    int m_sources = 0;
    int m_subqueryDepth = 0; ///< Of those that can see an outer query's columns.
};

} // namespace daybook::sql
