#include "compile/node.h"

namespace daybook {

std::string_view resourceTypeName(NodeKind kind) {
    switch (kind) {
    case NodeKind::Model: return "model";
    case NodeKind::Source: return "source";
    case NodeKind::Seed: return "seed";
    case NodeKind::Test: return "test";
    case NodeKind::Snapshot: return "snapshot";
    case NodeKind::Analysis: return "analysis";
    case NodeKind::UnitTest: return "unit_test";
    case NodeKind::Operation: return "operation";
    case NodeKind::Exposure: return "exposure";
    }
    return {};
}

} // namespace daybook
