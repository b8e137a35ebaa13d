#pragma once

#include "compile/parse/file_nodes.h"

namespace daybook {

/// A model, seed, snapshot or source table that YAML puts tests on.
struct TestSubject {
    Reference reference;
    Yaml entry;
    std::vector<std::string> tags; ///< Those that its tests inherit.
    bool quotesColumns = false;
};

/// Adds a node for each test of the subject and of its columns, named as dbt names it.
void addGenericTests(Scope scope, const TestSubject& subject, FileNodes& into);

} // namespace daybook
