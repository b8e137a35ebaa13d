#pragma once

#include "compile/context/node_context.h"

#include <set>

namespace daybook {

/// What templates in a properties file see: the project's vars and `doc`, but no macros.
class PropertiesContext final : public BaseContext {
public:
    /// The files of the docs blocks that are read are added to `docsFiles`.
    PropertiesContext(Scope scope, const Package& package, std::set<const SourceFile*>& docsFiles)
        : BaseContext(scope.setup.invocation), m_scope(scope), m_package(package), m_docsFiles(docsFiles) {}

    jinja::Value lookup(std::string_view name) override;
    Result<jinja::Value> var(const std::string& name) override;
    std::string missingVarHint(const std::string& name) const override { return unsetVarHint(name); }

private:
    Result<jinja::Value> doc(const jinja::Arguments& arguments);

    Scope m_scope;
    const Package& m_package;
    std::set<const SourceFile*>& m_docsFiles;
};

} // namespace daybook
